package dev.lakehouse.core.column;

import dev.lakehouse.UnsupportedFeatureException;

/** Sizes the arrays that grow. */
public final class Capacity {
    private static final int MAX = Integer.MAX_VALUE - 64;

    private Capacity() {}

    /** Returns a length of at least {@code needed}, with room to grow on. */
    public static int grown(int current, long needed) {
        return (int) Math.max(exactly(needed), Math.min(2L * current, MAX));
    }

    /** Shortens a run until it takes at most {@code maxBytes}, or is one row long. */
    public static int endWithin(int from, int to, long maxBytes, java.util.function.IntToLongFunction bytesUpTo) {
        int end = to;
        for (long bytes = bytesUpTo.applyAsLong(end);
                bytes > maxBytes && end - from > 1;
                bytes = bytesUpTo.applyAsLong(end)) {
            end = from + (int) Math.max(1, (end - from) * (0.99 * maxBytes / bytes));
        }
        return end;
    }

    public static int exactly(long needed) {
        if (needed > MAX) {
            throw new UnsupportedFeatureException(
                    "The values of one column in one batch take " + needed + " bytes, and the limit is 2 GB.");
        }
        return (int) needed;
    }
}
