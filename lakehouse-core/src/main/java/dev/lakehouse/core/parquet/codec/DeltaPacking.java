package dev.lakehouse.core.parquet.codec;

import java.util.Arrays;

/** DELTA_BINARY_PACKED: the differences between neighbours, bit-packed in blocks. */
public final class DeltaPacking {
    private static final int MINIBLOCKS = 4;
    private static final int MINIBLOCK_SIZE = 64;
    private static final int BLOCK_SIZE = MINIBLOCKS * MINIBLOCK_SIZE;

    private DeltaPacking() {}

    /** Decodes exactly {@code count} values. Of 32-bit values, only the low halves are meaningful. */
    public static void decode(ByteSource source, long[] out, int count) {
        long blockSize = source.readVarint();
        long miniblocks = source.readVarint();
        long declared = source.readVarint();
        if (blockSize <= 0
                || blockSize > Integer.MAX_VALUE
                || miniblocks <= 0
                || blockSize % miniblocks != 0
                || declared != count) {
            throw new DamagedDataException("a delta-encoded page has an impossible header");
        }
        int miniblockSize = (int) (blockSize / miniblocks);
        out[0] = source.readZigZag();
        for (int done = 1; done < count; ) {
            long leastDelta = source.readZigZag();
            int widths = source.skip(miniblocks);
            for (int miniblock = 0; miniblock < miniblocks && done < count; miniblock++) {
                int width = source.data()[widths + miniblock] & 0xff;
                if (width > Long.SIZE) {
                    throw new DamagedDataException("a delta-encoded page has values of " + width + " bits");
                }
                int values = Math.min(miniblockSize, count - done);
                // The last miniblock is padded to its full size, which some writers leave out at the end of a page.
                long padded = Math.min(BitPacking.byteCount(miniblockSize, width), source.remaining());
                int start = source.skip(Math.max(padded, BitPacking.byteCount(values, width)));
                BitPacking.unpackSums(source.data(), start, width, leastDelta, out, done, values);
                done += values;
            }
        }
    }

    /** Encodes one or more values. If they are {@code narrow}, their differences wrap around at 32 bits. */
    public static void encode(long[] values, int count, boolean narrow, ByteSink sink) {
        sink.writeVarint(BLOCK_SIZE);
        sink.writeVarint(MINIBLOCKS);
        sink.writeVarint(count);
        sink.writeZigZag(values[0]);
        long[] deltas = new long[BLOCK_SIZE];
        for (int from = 1; from < count; from += BLOCK_SIZE) {
            int size = Math.min(BLOCK_SIZE, count - from);
            long least = differences(values, from, size, narrow, deltas);
            Arrays.fill(deltas, size, BLOCK_SIZE, least);
            sink.writeZigZag(least);
            int widths = sink.extend(MINIBLOCKS);
            for (int miniblock = 0; miniblock < MINIBLOCKS; miniblock++) {
                int width = rebase(deltas, miniblock * MINIBLOCK_SIZE, least);
                sink.data()[widths + miniblock] = (byte) width;
                BitPacking.pack(deltas, miniblock * MINIBLOCK_SIZE, MINIBLOCK_SIZE, width, sink);
            }
        }
    }

    /** Fills in the differences, and returns the least. */
    private static long differences(long[] values, int from, int size, boolean narrow, long[] deltas) {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < size; i++) {
            long delta = values[from + i] - values[from + i - 1];
            deltas[i] = narrow ? (int) delta : delta;
            least = Math.min(least, deltas[i]);
        }
        return least;
    }

    /** Makes one miniblock's differences relative to the least, and returns their width. */
    private static int rebase(long[] deltas, int from, long least) {
        long bits = 0;
        for (int i = from; i < from + MINIBLOCK_SIZE; i++) {
            deltas[i] -= least;
            bits |= deltas[i];
        }
        return BitPacking.widthOf(bits);
    }
}
