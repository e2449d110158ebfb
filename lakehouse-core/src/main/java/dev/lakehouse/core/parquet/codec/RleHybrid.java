package dev.lakehouse.core.parquet.codec;

import java.util.Arrays;

/** The mix of repeated and bit-packed runs that holds levels and dictionary ids. */
public final class RleHybrid {
    /** A shorter run saves too little to be worth breaking up the packed values around it. */
    private static final int MIN_RUN = 24;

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
        int packedFrom = 0;
        int at = 0;
        while (at + MIN_RUN <= count) {
            int run = startsRun(values, at) ? runLength(values, at, count) : 0;
            if (run >= MIN_RUN) {
                writePacked(values, packedFrom, at, width, sink);
                sink.writeVarint((long) run << 1);
                sink.writeLowBytes(values[at], (width + 7) / 8);
                at += run;
                packedFrom = at;
            } else {
                at += 8;
            }
        }
        writePacked(values, packedFrom, count, width, sink);
    }

    /** Samples a possible run without a branch, since values from a small dictionary are often equal by chance. */
    private static boolean startsRun(int[] values, int at) {
        int first = values[at];
        return ((first ^ values[at + 5])
                        | (first ^ values[at + 11])
                        | (first ^ values[at + 17])
                        | (first ^ values[at + MIN_RUN - 1]))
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
