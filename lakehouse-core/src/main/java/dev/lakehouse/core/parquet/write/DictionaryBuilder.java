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
        resize(64);
    }

    /** Returns the entries so far. The view is valid until more are added. */
    Vector entries() {
        return entries.view();
    }

    /** Writes the id of each value, adding those that are new. */
    void lookUp(Vector values, int[] out) {
        if (values instanceof LongVector longs) {
            long[] all = longs.values();
            for (int i = 0; i < longs.size(); i++) {
                out[i] = idOf(all[i], values, i, false);
            }
            return;
        }
        byte[] data = ((BytesVector) values).data();
        int[] offsets = ((BytesVector) values).offsets();
        for (int i = 0; i < values.size(); i++) {
            int length = offsets[i + 1] - offsets[i];
            out[i] = length < Long.BYTES
                    ? idOf(LittleEndian.getHead(data, offsets[i], length) | (long) length << 56, values, i, false)
                    : idOf(hash(data, offsets[i], length), values, i, true);
        }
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

    private int idOf(long word, Vector values, int row, boolean hashed) {
        for (int slot = home(word); ; slot = (slot + 1) & (ids.length - 1)) {
            int id = ids[slot];
            if (id == EMPTY) {
                return add(slot, word, values, row);
            } else if (words[slot] == word
                    && (!hashed || ((PageValues.Bytes) entries).holds(id, (BytesVector) values, row))) {
                return id;
            }
        }
    }

    private int home(long word) {
        return (int) ((word * SPREAD) >>> shift);
    }

    private int add(int slot, long word, Vector values, int row) {
        int id = entries.count;
        entries.addFlat(values, row, row + 1);
        words[slot] = word;
        ids[slot] = id;
        if (entries.count * SLOTS_PER_ENTRY > ids.length) {
            resize(ids.length * 4);
        }
        return id;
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
                int slot = home(oldWords[old]);
                while (ids[slot] != EMPTY) {
                    slot = (slot + 1) & (slots - 1);
                }
                words[slot] = oldWords[old];
                ids[slot] = oldIds[old];
            }
        }
    }
}
