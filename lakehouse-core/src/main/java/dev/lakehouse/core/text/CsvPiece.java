package dev.lakehouse.core.text;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some whole records of a file of CSV, which any thread can have parsed.
 *
 * @param numbered whether each starts with the number of its line
 * @param bad those that were taken out, because they are not well-formed
 */
record CsvPiece(ByteBuffer text, boolean hasHeader, boolean numbered, List<BadRow> bad, boolean isLast) {
    /**
     * Some rows as columns of text.
     *
     * @param lines the number of each one's line, where that is known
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

        boolean isEmpty(int row) {
            for (BytesVector column : columns) {
                for (int at = column.offsets()[row]; at < column.offsets()[row + 1]; at++) {
                    if (column.data()[at] != ' ' && column.data()[at] != '\t') {
                        return false;
                    }
                }
            }
            return true;
        }
    }

    /** Returns the rows that are not empty. */
    List<Cells> parse(CsvParser parser, CsvLayout layout) {
        int first = numbered ? 1 : 0;
        CsvParser.Dialect dialect = new CsvParser.Dialect(
                layout.separator(), numbered, first + layout.names().size(), hasHeader, layout.allQuoted());
        List<StructVector> batches;
        try {
            batches = text.hasRemaining() ? parser.parse(text, dialect) : List.of();
        } catch (InvalidInputException untidy) {
            throw numbered ? untidy : Rerun.BY_LINES;
        }
        return batches.stream()
                .map(batch -> new Cells(
                        IntStream.range(first, batch.fieldCount())
                                .mapToObj(i -> (BytesVector) batch.field(i))
                                .toList(),
                        numbered ? batch.field(0) : null))
                .map(all -> all.take(IntStream.range(0, all.size())
                        .filter(row -> !all.isEmpty(row))
                        .toArray()))
                .filter(cells -> cells.size() > 0)
                .toList();
    }
}
