package dev.lakehouse.core.text;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.text.CsvRecords.Line;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives the rows of a file of CSV as columns of text, without those that are empty. */
final class CsvCells {
    private static final int CHARS_PER_PIECE = 4 << 20;

    private final TextFile file;
    private final CsvLayout layout;
    private final CsvParser parser;

    /**
     * Some rows.
     *
     * @param lines the number of each one's line, or null if the file is being parsed where it lies
     */
    record Cells(List<BytesVector> columns, @Nullable Vector lines) {
        int size() {
            return columns.get(0).size();
        }

        Cells take(int[] rows) {
            return rows.length == size()
                    ? this
                    : new Cells(
                            columns.stream()
                                    .map(column -> column.take(rows, rows.length))
                                    .toList(),
                            lines == null ? null : lines.take(rows, rows.length));
        }

        long line(int row) {
            if (lines == null) {
                throw Rerun.BY_LINES;
            }
            return Long.parseLong(requireNonNull(lines.getString(row)));
        }

        List<String> row(int row) {
            return columns.stream()
                    .map(column -> Objects.toString(column.getString(row), ""))
                    .toList();
        }
    }

    CsvCells(TextFile file, CsvLayout layout, CsvParser parser) {
        this.file = file;
        this.layout = layout;
        this.parser = parser;
    }

    /** Parses a tidy file in parallel, where it lies. */
    Cursor<Cells> inPlace(Path path) {
        Cursor<StructVector> batches =
                Cursor.once(() -> parser.parse(path, dialect(0))).flatMap(all -> all);
        Cursor<StructVector> checked = () -> {
            try {
                return batches.next();
            } catch (InvalidInputException untidy) {
                throw Rerun.BY_LINES;
            }
        };
        return cells(checked.onClose(batches::close), 0);
    }

    /** Gives the parser only the well-formed records, each after the number of its line. */
    Cursor<Cells> byLines(Consumer<BadRow> bad) {
        BufferedReader text;
        try {
            text = file.open();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
        return cells(
                new CsvRecords(file, text, layout.separator())
                        .onClose(file.closing(text))
                        .grouped(CHARS_PER_PIECE, line -> line.text().length() + 100L)
                        .flatMap(lines -> parse(lines, bad)),
                1);
    }

    private Cursor<StructVector> parse(List<Line> lines, Consumer<BadRow> bad) {
        int width = layout.names().size();
        int named = width
                - (int) IntStream.range(0, width)
                        .takeWhile(i -> layout.names().get(width - 1 - i).isEmpty())
                        .count();
        StringBuilder piece = new StringBuilder();
        for (Line line : lines) {
            int count = line.ends().length;
            if (line.number() <= layout.lastAbove() || (count != width && line.filled() == 0)) {
                continue;
            }
            boolean fits = count >= named
                    && (count <= width || line.cells().stream().skip(width).allMatch(String::isEmpty));
            if (line.flaw() != null || !fits) {
                String reason = "it has " + count + " values, where " + width + " belong.";
                bad.accept(new BadRow(
                        file.name(), line.number(), Objects.requireNonNullElse(line.flaw(), reason), line.text()));
            } else {
                piece.append(line.number())
                        .append(layout.separator())
                        .append(line.text(), 0, line.ends()[Math.min(count, width) - 1])
                        .append(String.valueOf(layout.separator()).repeat(Math.max(0, width - count)))
                        .append('\n');
            }
        }
        return piece.isEmpty() ? () -> null : parser.parse(piece.toString(), dialect(1));
    }

    private CsvParser.Dialect dialect(int extraColumns) {
        return new CsvParser.Dialect(layout.separator(), layout.names().size() + extraColumns, layout.allQuoted());
    }

    private Cursor<Cells> cells(Cursor<StructVector> batches, int first) {
        return batches.flatMap(batch -> {
            Cells all = new Cells(
                    IntStream.range(first, batch.fieldCount())
                            .mapToObj(i -> (BytesVector) batch.field(i))
                            .toList(),
                    first == 0 ? null : batch.field(0));
            Cells kept = all.take(IntStream.range(0, all.size())
                    .filter(row -> !isEmpty(all, row))
                    .toArray());
            return Cursor.over(kept.size() == 0 ? List.of() : List.of(kept));
        });
    }

    private static boolean isEmpty(Cells cells, int row) {
        for (BytesVector column : cells.columns()) {
            for (int at = column.offsets()[row]; at < column.offsets()[row + 1]; at++) {
                if (column.data()[at] != ' ' && column.data()[at] != '\t') {
                    return false;
                }
            }
        }
        return true;
    }
}
