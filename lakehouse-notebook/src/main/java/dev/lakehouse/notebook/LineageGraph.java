package dev.lakehouse.notebook;

import dev.lakehouse.Lineage;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws each table in a row of its own, to the right of those that it is made from, with a line from each of them. */
final class LineageGraph {
    private static final int MAX_TABLES = 200;
    private static final int INDENT = 28;
    private static final int RADIUS = 4;

    private LineageGraph() {}

    static Picture draw(Lineage lineage) {
        List<String> all = lineage.sources().entrySet().stream()
                .flatMap(made -> Stream.concat(made.getValue().stream(), Stream.of(made.getKey())))
                .distinct()
                .toList();
        // A table has more upstream than any of its sources, so this puts sources first.
        Map<String, Integer> upstream = all.stream()
                .collect(Collectors.toMap(
                        table -> table, table -> lineage.upstream(table).size()));
        List<String> rows = all.stream()
                .sorted(Comparator.<String, Integer>comparing(upstream::get).thenComparing(Comparator.naturalOrder()))
                .limit(MAX_TABLES)
                .toList();
        Svg svg = new Svg();
        int[] depths = new int[rows.size()];
        for (int row = 0; row < rows.size(); row++) {
            int[] sources = lineage.sources().getOrDefault(rows.get(row), List.of()).stream()
                    .mapToInt(rows.subList(0, row)::indexOf)
                    .filter(source -> source >= 0)
                    .toArray();
            depths[row] = IntStream.of(sources)
                    .map(source -> depths[source] + 1)
                    .max()
                    .orElse(0);
            for (int source : sources) {
                svg.shape(
                        "<path d=\"M%d %.1f H%d V%.1f H%d\" fill=\"none\" stroke=\"%s\"/>",
                        left(rows.size(), depths[source]),
                        Svg.middleOf(source),
                        lane(rows.size(), source),
                        Svg.middleOf(row),
                        left(rows.size(), depths[row]),
                        Svg.colour(source));
            }
            int x = left(rows.size(), depths[row]);
            svg.shape(
                    "<circle cx=\"%d\" cy=\"%.1f\" r=\"%d\" fill=\"%s\"/>",
                    x, Svg.middleOf(row), RADIUS, Svg.colour(row));
            svg.text(x + 3 * RADIUS, row, rows.get(row), 1);
        }
        return svg.finish(
                rows.size(),
                all.isEmpty()
                        ? "No pipeline has made a table yet"
                        : "Lineage of " + (rows.size() < all.size() ? rows.size() + " of " : "") + all.size()
                                + " tables");
    }

    /** The lines from each table run down a lane of their own, left of all tables. */
    private static int lane(int tables, int row) {
        return RADIUS * (tables - row);
    }

    private static int left(int tables, int depth) {
        return RADIUS * (tables + 3) + depth * INDENT;
    }
}
