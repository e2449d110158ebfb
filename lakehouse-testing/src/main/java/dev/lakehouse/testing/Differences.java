package dev.lakehouse.testing;

import dev.lakehouse.Row;
import dev.lakehouse.core.column.Display;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The rows that only one of two lists has, laid out for people. */
record Differences(List<Row> missing, List<Row> unexpected) {
    static final int MAX_SHOWN = 10;

    private static final int MAX_VALUE_LENGTH = 200;

    static Differences between(List<Row> expected, List<Row> found) {
        return new Differences(without(expected, found), without(found, expected));
    }

    private static List<Row> without(List<Row> rows, List<Row> others) {
        Map<Row, Integer> left = new HashMap<>();
        others.forEach(row -> left.merge(row, 1, Integer::sum));
        return rows.stream()
                .filter(row -> left.merge(row, -1, Integer::sum) < 0)
                .toList();
    }

    @Override
    public String toString() {
        return "The rows differ." + section("Missing", missing, this::withNearest)
                + section("Not expected", unexpected, Row::toString);
    }

    private static String section(String title, List<Row> rows, Function<Row, String> show) {
        return rows.isEmpty()
                ? ""
                : rows.stream()
                        .limit(MAX_SHOWN)
                        .map(show)
                        .collect(Collectors.joining(
                                "\n  ",
                                "\n" + title + ":\n  ",
                                rows.size() > MAX_SHOWN ? "\n  and " + (rows.size() - MAX_SHOWN) + " more" : ""));
    }

    /** A row that agrees in at least half of its columns was probably meant to be the same one. */
    private String withNearest(Row row) {
        return row
                + unexpected.stream()
                        .map(other -> columns(row, other))
                        .min(Comparator.comparingInt(List::size))
                        .filter(columns ->
                                2 * columns.size() <= row.schema().columns().size())
                        .map(columns -> "\n    the nearest has " + String.join(", and ", columns))
                        .orElse("");
    }

    private static List<String> columns(Row expected, Row found) {
        return RowsAssert.names(expected.schema()).stream()
                .filter(name -> !text(expected, name).equals(text(found, name)))
                .map(name -> name + " = " + text(found, name) + " in place of " + text(expected, name))
                .toList();
    }

    private static String text(Row row, String column) {
        Object value = row.get(column);
        String text = Display.text(value, MAX_VALUE_LENGTH);
        return value instanceof String ? "'" + text + "'" : text;
    }
}
