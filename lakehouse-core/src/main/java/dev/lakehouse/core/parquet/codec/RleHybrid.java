package dev.lakehouse.core.parquet.codec;

import java.util.Arrays;

/** The mix of repeated and bit-packed runs that holds levels and dictionary ids. */
public final class RleHybrid {
    /** A shorter run saves too little to be worth breaking up the packed values around it. */
    private static final int MIN_RUN_VALUES = 24;

    private static final int MIN_RUN_BITS = 128;

    private RleHybrid() {}

    /** Tells whether the data starts with {@code count} repeats of a value below 256. It consumes nothing. */
    public static boolean startsWithRun(ByteSource source, int value, int count) {
        int start = source.skip(0);
        ByteSource ahead = new ByteSource(source.data(), start, start + source.remaining());
        long header = ahead.readVarint();
        return (header & 1) == 0 && header >>> 1 >= count && ahead.readByte() == value;
    }

    public static void decode(ByteSource source, int width, int[] out, int count) {
        if (width > Integer.SIZE) {
            throw new DamagedDataException("a run has values of " + width + " bits");
        }
        for (int done = 0; done < count; ) {
            long header = source.readVarint();
            long length = Math.min(header >>> 1, count);
            boolean packed = (header & 1) == 1;
            int values = (int) Math.min(packed ? length * 8 : length, count - done);
            if (packed) {
                BitPacking.unpack(
                        source.data(), source.skip(BitPacking.byteCount(values, width)), width, out, done, values);
            } else {
                int bytes = (width + 7) / 8;
                Arrays.fill(
                        out, done, done + values, (int) LittleEndian.getHead(source.data(), source.skip(bytes), bytes));
            }
            done += values;
        }
    }

    public static void encode(int[] values, int count, int width, ByteSink sink) {
        // A page that is one run, however short, lets readers skip its levels.
        int minRun = Math.max(MIN_RUN_VALUES, Math.min(count, MIN_RUN_BITS / width));
        int packedFrom = 0;
        int at = 0;
        while (at + minRun <= count) {
            int run = mayStartRun(values, at, minRun) ? runLength(values, at, count) : 0;
            if (run >= minRun) {
                writePacked(values, packedFrom, at, width, sink);
                sink.writeVarint((long) run << 1);
                sink.writeLowBytes(values[at], (width + 7) / 8);
                at += run;
                packedFrom = at;
            } else {
                at += minRun / 16 * 8; // Packed values come in groups of eight.
            }
        }
        writePacked(values, packedFrom, count, width, sink);
    }

    /** Samples a possible run without a branch, since values from a small dictionary are often equal by chance. */
    private static boolean mayStartRun(int[] values, int at, int length) {
        int first = values[at];
        int step = (length - 1) / 4;
        return ((first ^ values[at + step])
                        | (first ^ values[at + 2 * step])
                        | (first ^ values[at + 3 * step])
                        | (first ^ values[at + 4 * step]))
                == 0;
    }

    private static int runLength(int[] values, int at, int count) {
        int change = Arrays.mismatch(values, at, count - 1, values, at + 1, count);
        return change < 0 ? count - at : change + 1;
    }

    private static void writePacked(int[] values, int from, int to, int width, ByteSink sink) {
        if (from < to) {
            sink.writeVarint((to - from + 7L) / 8 * 2 + 1);
            BitPacking.pack(values, from, to - from, width, sink);
        }
    }
}
