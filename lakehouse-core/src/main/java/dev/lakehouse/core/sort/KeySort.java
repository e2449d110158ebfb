package dev.lakehouse.core.sort;

import dev.lakehouse.core.column.BytesVector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.IntStream;

/**
 * Sorts keys stably, by a radix sort on eight bytes at a time. Only keys that still tie are looked at again, and bytes in
 * which all keys agree cost no pass.
 */
final class KeySort {
    /** The bytes of working memory for each key. */
    static final int BYTES_PER_KEY = 2 * (Long.BYTES + Integer.BYTES);

    private static final int MIN_RADIX_KEYS = 32;

    private final BytesVector keys;
    private final int[] order;
    private final int[] spareOrder;
    private final long[] words;
    private final long[] spareWords;
    private final Deque<Tie> ties = new ArrayDeque<>();

    /** A part of the order whose keys agree in their first {@code depth} bytes. */
    private record Tie(int from, int to, int depth) {}

    private KeySort(BytesVector keys) {
        this.keys = keys;
        this.order = IntStream.range(0, keys.size()).toArray();
        this.spareOrder = new int[keys.size()];
        this.words = new long[keys.size()];
        this.spareWords = new long[keys.size()];
    }

    /** Returns the keys' positions in sorted order. No key may be a prefix of another. */
    static int[] order(BytesVector keys) {
        KeySort sort = new KeySort(keys);
        for (Tie tie = new Tie(0, keys.size(), 0); tie != null; tie = sort.ties.poll()) {
            if (tie.to() - tie.from() < MIN_RADIX_KEYS) {
                sort.insertionSort(tie.from(), tie.to());
            } else {
                sort.radixSort(tie);
            }
        }
        return sort.order;
    }

    private void radixSort(Tie tie) {
        long differing = 0;
        for (int i = tie.from(); i < tie.to(); i++) {
            words[i] = word(order[i], tie.depth());
            differing |= words[i] ^ words[tie.from()];
        }
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            if ((differing >>> shift & 0xff) != 0) {
                distribute(tie.from(), tie.to(), shift);
            }
        }
        int depth = tie.depth() + Long.BYTES;
        for (int from = tie.from(), to = from; from < tie.to(); from = to) {
            while (to < tie.to() && words[to] == words[from]) {
                to++;
            }
            if (to - from > 1 && keys.offsets()[order[from] + 1] - keys.offsets()[order[from]] > depth) {
                ties.push(new Tie(from, to, depth));
            }
        }
    }

    private long word(int key, int depth) {
        byte[] data = keys.data();
        int from = keys.offsets()[key] + depth;
        int end = keys.offsets()[key + 1];
        long word = 0;
        for (int at = from; at < from + Long.BYTES; at++) {
            word = word << Byte.SIZE | (at < end ? data[at] & 0xff : 0);
        }
        return word;
    }

    private void distribute(int from, int to, int shift) {
        int[] starts = new int[257];
        starts[0] = from;
        for (int i = from; i < to; i++) {
            starts[(int) (words[i] >>> shift & 0xff) + 1]++;
        }
        for (int digit = 1; digit < starts.length; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (int i = from; i < to; i++) {
            int at = starts[(int) (words[i] >>> shift & 0xff)]++;
            spareWords[at] = words[i];
            spareOrder[at] = order[i];
        }
        System.arraycopy(spareWords, from, words, from, to - from);
        System.arraycopy(spareOrder, from, order, from, to - from);
    }

    private void insertionSort(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            int key = order[i];
            int at = i;
            for (; at > from && keys.compare(order[at - 1], keys, key) > 0; at--) {
                order[at] = order[at - 1];
            }
            order[at] = key;
        }
    }
}
