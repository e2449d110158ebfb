package dev.lakehouse.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehouse.core.column.Csv;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.ReadAhead;
import dev.lakehouse.core.storage.LocalPaths;
import dev.lakehouse.core.text.CsvCells.Cells;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** A file of values with separators between them. */
final class CsvFile extends TextFile {
    /** The first guess at a column's type rests on so many rows. */
    private static final int SAMPLE_ROWS = 2000;

    private static final Pattern TOTAL = Pattern.compile("(?iu)(grand |sub-?)?totals?:?|sum(me)?:?");

    private final TextFiles.Tools tools;
    private final CsvLayout layout;
    private final List<String> names;

    /** Some rows as the table has them, and those that were bad. */
    private record Converted(List<StructVector> good, List<BadRow> bad) {}

    CsvFile(InputFile input, TextOptions options, TextFiles.Tools tools) {
        super(input, options);
        this.tools = tools;
        this.layout = CsvLayout.of(this);
        this.names = IntStream.range(0, layout.names().size())
                .mapToObj(i -> layout.names().get(i).isEmpty()
                        ? "column_" + (i + 1)
                        : layout.names().get(i))
                .toList();
    }

    private Cursor<Cells> cells(Consumer<BadRow> bad) {
        CsvCells cells = new CsvCells(this, layout, tools.parser());
        boolean inPlace = tools.mayParseInPlace()
                && LocalPaths.isLocal(input.location())
                && !isZipped()
                && options.encoding().equals(UTF_8)
                && options.columnNames().isEmpty()
                && layout.lastAbove() == 1;
        return inPlace ? cells.inPlace(LocalPaths.pathOf(input.location())) : cells.byLines(bad);
    }

    /** A name may match one of an earlier file loosely, but never another of its own file. */
    private List<String> keys(Findings findings) {
        List<String> earlier = findings.rows.fields().keySet().stream().toList();
        Names known = new Names(earlier);
        return names.stream()
                .map(name -> known.find(name) < 0 || names.contains(earlier.get(known.find(name)))
                        ? name
                        : earlier.get(known.find(name)))
                .toList();
    }

    @Override
    void survey(Findings findings, boolean all) {
        List<String> keys = keys(findings);
        List<Evidence> columns =
                keys.stream().map(key -> findings.rows.field(key).values).toList();
        IntStream.range(0, keys.size())
                .filter(i -> layout.names().get(i).isEmpty())
                .forEach(i -> findings.unnamed.add(keys.get(i)));
        findings.semicolons |= layout.separator() == ';';
        if (!all && !findings.complete) {
            return;
        }
        try (Cursor<Cells> batches = withoutTotals(cells(bad -> {}), bad -> {})) {
            int rows = 0;
            for (Cells cells = batches.next(); cells != null; cells = batches.next()) {
                Function<Evidence, Spelling> spellings = findings.spellings();
                int wanted = all ? cells.size() : Math.min(cells.size(), SAMPLE_ROWS - rows);
                for (int i = 0; i < columns.size(); i++) {
                    CsvColumn.survey(
                            cells.columns().get(i).slice(0, wanted),
                            columns.get(i),
                            spellings.apply(columns.get(i)),
                            options);
                }
                rows += all ? 0 : wanted;
                if (rows == SAMPLE_ROWS) {
                    findings.complete = false;
                    return;
                }
            }
        }
    }

    @Override
    BatchSource read(Findings findings, Schema table, Predicate<String> isNew, Consumer<BadRow> bad) {
        Conversion conversion = new Conversion(findings);
        Names known = Names.of(table.asStruct());
        List<String> keys = keys(findings);
        Map<Integer, CsvColumn> columns = new LinkedHashMap<>();
        List<NestedField> fields = new ArrayList<>();
        List<Integer> empty = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            String key = keys.get(i);
            if (findings.counts(key)) {
                NestedField field = table.columns().get(known.require(key));
                if (fields.contains(field)) {
                    throw BadRow.error(
                            name(), layout.lastAbove(), "two columns would be the table's '" + field.name() + "'.");
                }
                boolean inferred = isNew.test(key)
                        && new Names(List.copyOf(options.columnTypes().keySet())).find(key) < 0;
                fields.add(field);
                columns.put(
                        i,
                        new CsvColumn(
                                field,
                                findings.rows.field(key),
                                inferred,
                                layout.padded() || options.trimText(),
                                conversion,
                                tools));
            } else if (!options.ignores(key)) {
                empty.add(i);
            }
        }
        StructType type = StructType.of(fields);
        Cursor<StructVector> batches = ReadAhead.map(tools.workers(), withoutTotals(cells(bad), bad), cells -> {
                    if (empty.stream().anyMatch(i -> cells.columns().get(i).countPresent() > 0)) {
                        throw Rerun.SURVEYED;
                    }
                    return convert(cells, columns, type);
                })
                .flatMap(converted -> {
                    converted.bad().forEach(bad);
                    return Cursor.over(converted.good());
                });
        return new BatchSource(new Schema(fields), OptionalLong.empty(), batches);
    }

    private Converted convert(Cells cells, Map<Integer, CsvColumn> columns, StructType type) {
        Map<Integer, RuntimeException> failures = new TreeMap<>();
        StructVector all = new StructVector(
                type,
                cells.size(),
                null,
                columns.entrySet().stream()
                        .map(column -> column.getValue().convert(cells.columns().get(column.getKey()), failures))
                        .toArray(Vector[]::new));
        if (failures.isEmpty()) {
            return new Converted(List.of(all), List.of());
        }
        int[] good = IntStream.range(0, cells.size())
                .filter(row -> !failures.containsKey(row))
                .toArray();
        return new Converted(
                good.length == 0 ? List.of() : List.of(all.take(good, good.length)),
                failures.entrySet().stream()
                        .map(failure -> BadRow.of(
                                name(),
                                cells.line(failure.getKey()),
                                failure.getValue(),
                                text(cells, failure.getKey())))
                        .toList());
    }

    private String text(Cells cells, int row) {
        return cells.row(row).stream()
                .map(cell -> cell.isEmpty() ? cell : Csv.quoteIfNeeded(cell))
                .collect(Collectors.joining(String.valueOf(layout.separator())));
    }

    /** Spreadsheets often end in a row of sums, which would count everything twice. */
    private Cursor<Cells> withoutTotals(Cursor<Cells> batches, Consumer<BadRow> bad) {
        Deque<Cells> ahead = new ArrayDeque<>();
        Cursor<Cells> checked = () -> {
            Stream.generate(batches::next)
                    .limit(2L - ahead.size())
                    .takeWhile(Objects::nonNull)
                    .forEach(ahead::add);
            Cells cells = ahead.poll();
            if (cells == null
                    || !ahead.isEmpty()
                    || options.skipLines() != null
                    || !isTotal(cells.row(cells.size() - 1))) {
                return cells;
            }
            int last = cells.size() - 1;
            bad.accept(new BadRow(
                    name(),
                    cells.line(last),
                    "it looks like a row of totals. If it is data, say so with skipLines("
                            + Math.max(0, layout.lastAbove() - 1) + ").",
                    text(cells, last)));
            return last == 0 ? null : cells.take(IntStream.range(0, last).toArray());
        };
        return checked.onClose(batches::close);
    }

    private boolean isTotal(List<String> row) {
        List<String> filled =
                row.stream().map(String::strip).filter(cell -> !cell.isEmpty()).toList();
        Map<Boolean, Long> byIsLabel = filled.stream()
                .filter(cell -> !Reading.of(cell, options).has(Trait.NUMBER))
                .collect(Collectors.partitioningBy(cell -> TOTAL.matcher(cell).matches(), Collectors.counting()));
        return filled.size() > 1 && byIsLabel.equals(Map.of(true, 1L, false, 0L));
    }
}
