package dev.lakehouse.core.text;

import dev.lakehouse.core.flow.Cursor;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the records of CSV start and end, and how many values each has. A parser that is quick keeps no line
 * numbers, and stops at mixed line ends, so this is what tells it the good records and the user the bad ones.
 */
final class CsvRecords implements Cursor<CsvRecords.Line> {
    static final int MAX_LENGTH = 8_000_000;

    private final TextFile file;
    private final Reader in;
    private final char separator;
    private final char[] buffer = new char[1 << 16];
    private final StringBuilder text = new StringBuilder();
    private int[] cuts = new int[16];
    private int position;
    private int limit;
    private long lineNumber = 1;

    private enum State {
        START,
        AFTER_SPACE,
        BARE,
        QUOTED,
        CLOSED,
        AFTER_CLOSED
    }

    /**
     * One record.
     *
     * @param number the line on which it starts
     * @param ends where each value ends in the text
     * @param flaw why its quotes make no sense, if they do not
     */
    @SuppressWarnings("ArrayRecordComponent") // Lines are never compared.
    record Line(
            long number, String text, int[] ends, @Nullable String flaw) {
        /** Returns the values as they are written, with their quotes and spaces. */
        List<String> written() {
            return IntStream.range(0, ends.length)
                    .mapToObj(i -> text.substring(i == 0 ? 0 : ends[i - 1] + 1, ends[i]))
                    .toList();
        }

        /** Returns the values bare, for judging what kind of line this is. */
        List<String> cells() {
            return written().stream()
                    .map(String::strip)
                    .map(cell -> cell.length() > 1 && cell.startsWith("\"") && cell.endsWith("\"")
                            ? cell.substring(1, cell.length() - 1)
                                    .replace("\"\"", "\"")
                                    .strip()
                            : cell)
                    .toList();
        }

        int filled() {
            return (int) cells().stream().filter(cell -> !cell.isEmpty()).count();
        }
    }

    CsvRecords(TextFile file, Reader in, char separator) {
        this.file = file;
        this.in = in;
        this.separator = separator;
    }

    @Override
    public @Nullable Line next() {
        long first = lineNumber;
        text.setLength(0);
        State state = State.START;
        String flaw = null;
        int count = 0;
        int c = read();
        if (c < 0) {
            return null;
        }
        for (; c >= 0 && (state == State.QUOTED || (c != '\n' && c != '\r')); c = read()) {
            if (c == separator && state != State.QUOTED) {
                cuts = count + 1 < cuts.length ? cuts : Arrays.copyOf(cuts, 2 * cuts.length);
                cuts[count++] = text.length();
                state = State.START;
            } else if (state != State.BARE) {
                State after = after(state, (char) c);
                flaw = after == State.BARE && state.compareTo(State.CLOSED) >= 0
                        ? "it has text after a closing quote."
                        : flaw;
                lineNumber += c == '\n' || (c == '\r' && peek() != '\n') ? 1 : 0;
                state = after;
            }
            if (text.append((char) c).length() > MAX_LENGTH) {
                throw BadRow.error(
                        file.name(),
                        first,
                        "the row is longer than the limit of " + MAX_LENGTH
                                + " characters, or has a quote that is not closed.");
            }
        }
        if (c == '\r' && peek() == '\n') {
            read();
        }
        lineNumber++;
        cuts[count++] = text.length();
        Line line = new Line(
                first,
                text.toString(),
                Arrays.copyOf(cuts, count),
                state == State.QUOTED ? "it has a quote that is not closed." : flaw);
        file.checkDecoded(line.text(), first);
        return line;
    }

    /** A quote opens a value at its start, or after one space. */
    private static State after(State state, char c) {
        return switch (state) {
            case START -> c == '"' ? State.QUOTED : c == ' ' ? State.AFTER_SPACE : State.BARE;
            case AFTER_SPACE -> c == '"' ? State.QUOTED : State.BARE;
            case QUOTED -> c == '"' ? State.CLOSED : State.QUOTED;
            case CLOSED -> c == '"' ? State.QUOTED : c == ' ' ? State.AFTER_CLOSED : State.BARE;
            case AFTER_CLOSED, BARE -> c == ' ' ? state : State.BARE;
        };
    }

    private int read() {
        int c = peek();
        position += c < 0 ? 0 : 1;
        return c;
    }

    private int peek() {
        if (position == limit) {
            try {
                limit = Math.max(0, in.read(buffer));
                position = 0;
            } catch (IOException e) {
                throw file.unreadable(e);
            }
        }
        return position < limit ? buffer[position] : -1;
    }
}
