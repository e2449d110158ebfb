package dev.lakehouse.core.parquet.write;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.parquet.codec.LittleEndian;
import java.util.Arrays;
import org.apache.iceberg.types.Type;

/**
 * Numbers the distinct values of a column chunk, in an open-addressed table. A value is looked up by one word: a long is
 * its own word, a value of up to seven bytes is packed into one with its length, and a longer one is hashed.
 */
final class DictionaryBuilder {
    private static final long SPREAD = 0x9e37_79b9_7f4a_7c15L;
    private static final int EMPTY = -1;

    /** With three in four slots free, a look-up seldom takes a second step. */
    private static final int SLOTS_PER_ENTRY = 4;

    private final PageValues entries;
    private long[] words = new long[0];
    private int[] ids = new int[0];
    private int shift;

    DictionaryBuilder(Type type) {
        this.entries = PageValues.of(type);
        resize(256);
    }

    /** Returns the entries so far. The view is valid until more are added. */
    Vector entries() {
        return entries.view();
    }

    /** Writes the id of each value, adding those that are new. It stops and returns false once it has too many entries. */
    boolean lookUp(Vector values, int[] out, int maxEntries) {
        // The loops over known values leave the table alone, so the JIT keeps it in registers.
        for (int row = 0; row < values.size(); ) {
            row = values instanceof LongVector longs
                    ? lookUpKnown(longs.values(), row, values.size(), out)
                    : lookUpKnown((BytesVector) values, row, out);
            if (row < values.size()) {
                if (entries.count >= maxEntries) {
                    return false;
                }
                out[row] = add(values, row);
                row++;
            }
        }
        return true;
    }

    /** Returns the first row whose value is new. */
    private int lookUpKnown(long[] values, int from, int to, int[] out) {
        for (int row = from; row < to; row++) {
            int slot = home(values[row]);
            while (words[slot] != values[row] && ids[slot] != EMPTY) {
                slot = after(slot);
            }
            if (ids[slot] == EMPTY) {
                return row;
            }
            out[row] = ids[slot];
        }
        return to;
    }

    private int lookUpKnown(BytesVector values, int from, int[] out) {
        BytesVector known = (BytesVector) entries.view();
        for (int row = from; row < values.size(); row++) {
            long word = word(values, row);
            int slot = home(word);
            while (ids[slot] != EMPTY
                    && (words[slot] != word || (word < 0 && !sameLongValue(values, row, known, ids[slot])))) {
                slot = after(slot);
            }
            if (ids[slot] == EMPTY) {
                return row;
            }
            out[row] = ids[slot];
        }
        return values.size();
    }

    private static long word(BytesVector values, int row) {
        int from = values.offsets()[row];
        int length = values.offsets()[row + 1] - from;
        return length < Long.BYTES
                ? LittleEndian.getHead(values.data(), from, length) | (long) length << 56
                : hash(values.data(), from, length);
    }

    /** Compares values of at least a word. For the short ones that dictionaries hold, this beats {@code Arrays.equals}. */
    private static boolean sameLongValue(BytesVector a, int aRow, BytesVector b, int bRow) {
        int aFrom = a.offsets()[aRow];
        int bFrom = b.offsets()[bRow];
        int last = a.offsets()[aRow + 1] - aFrom - Long.BYTES;
        if (last != b.offsets()[bRow + 1] - bFrom - Long.BYTES) {
            return false;
        }
        long difference = LittleEndian.getLong(a.data(), aFrom + last) ^ LittleEndian.getLong(b.data(), bFrom + last);
        for (int at = 0; at < last; at += Long.BYTES) {
            difference |= LittleEndian.getLong(a.data(), aFrom + at) ^ LittleEndian.getLong(b.data(), bFrom + at);
        }
        return difference == 0;
    }

    /** The result is negative, which a packed value never is. */
    private static long hash(byte[] data, int from, int length) {
        int lastWord = from + length - Long.BYTES;
        long hash = length;
        for (int at = from; at < lastWord; at += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ LittleEndian.getLong(data, at)) * SPREAD, 31);
        }
        return Long.rotateLeft((hash ^ LittleEndian.getLong(data, lastWord)) * SPREAD, 31) | Long.MIN_VALUE;
    }

    private int home(long word) {
        return (int) ((word * SPREAD) >>> shift);
    }

    private int after(int slot) {
        return (slot + 1) & (ids.length - 1);
    }

    private int add(Vector values, int row) {
        int id = entries.count;
        entries.addFlat(values, row, row + 1);
        place(values instanceof LongVector longs ? longs.values()[row] : word((BytesVector) values, row), id);
        if (entries.count * SLOTS_PER_ENTRY > ids.length) {
            resize(ids.length * (ids.length < 1 << 16 ? 4 : 2));
        }
        return id;
    }

    private void place(long word, int id) {
        int slot = home(word);
        while (ids[slot] != EMPTY) {
            slot = after(slot);
        }
        words[slot] = word;
        ids[slot] = id;
    }

    private void resize(int slots) {
        long[] oldWords = words;
        int[] oldIds = ids;
        words = new long[slots];
        ids = new int[slots];
        Arrays.fill(ids, EMPTY);
        shift = Long.numberOfLeadingZeros(slots - 1L);
        for (int old = 0; old < oldIds.length; old++) {
            if (oldIds[old] != EMPTY) {
                place(oldWords[old], oldIds[old]);
            }
        }
    }
}
