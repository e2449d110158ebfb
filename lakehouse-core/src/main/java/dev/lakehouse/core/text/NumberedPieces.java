package dev.lakehouse.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.text.CsvRecords.Line;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes pieces of the well-formed records of any CSV, each after the number of its line, and sets the others aside. */
final class NumberedPieces implements Cursor<CsvPiece> {
    private final TextFile file;
    private final CsvLayout layout;
    private final Cursor<Line> lines;
    private final int pieceChars;
    private final int width;

    /** How many values a row needs. Columns after those have no name. */
    private final int named;

    private boolean started;
    private boolean ended;

    NumberedPieces(TextFile file, CsvLayout layout, Reader in, int pieceChars) {
        this.file = file;
        this.layout = layout;
        this.lines = new CsvRecords(file, in, layout.separator());
        this.pieceChars = pieceChars;
        this.width = layout.names().size();
        this.named = IntStream.range(0, width)
                        .filter(i -> !layout.names().get(i).isEmpty())
                        .max()
                        .orElse(0)
                + 1;
    }

    @Override
    public @Nullable CsvPiece next() {
        if (ended) {
            return null;
        }
        StringBuilder text = new StringBuilder();
        List<BadRow> bad = new ArrayList<>();
        for (long room = started ? pieceChars : RawPieces.FIRST_BYTES; room > 0 && !ended; ) {
            Line line = lines.next();
            ended = line == null;
            if (line != null && line.number() > layout.lastAbove()) {
                add(line, text, bad);
                room -= line.text().length() + Long.BYTES;
            }
        }
        started = true;
        return new CsvPiece(ByteBuffer.wrap(text.toString().getBytes(UTF_8)), false, true, bad, ended);
    }

    private void add(Line line, StringBuilder text, List<BadRow> bad) {
        int count = line.ends().length;
        boolean fits = count >= named
                && (count <= width || line.cells().stream().skip(width).allMatch(String::isEmpty));
        if (line.flaw() == null && fits) {
            text.append(line.number())
                    .append(layout.separator())
                    .append(line.text(), 0, line.ends()[Math.min(count, width) - 1])
                    .append(String.valueOf(layout.separator()).repeat(Math.max(0, width - count)))
                    .append('\n');
        } else if (line.filled() > 0) {
            String reason = "it has " + count + (count == 1 ? " value" : " values") + ", where " + width + " belong.";
            bad.add(new BadRow(
                    file.name(), line.number(), Objects.requireNonNullElse(line.flaw(), reason), line.text()));
        }
    }
}
