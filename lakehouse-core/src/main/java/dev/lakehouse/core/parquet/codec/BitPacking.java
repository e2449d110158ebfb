package dev.lakehouse.core.parquet.codec;

import java.util.Arrays;

/** Packs numbers of one width, lowest bit first. Eight values of width {@code w} take exactly {@code w} bytes. */
public final class BitPacking {
    private BitPacking() {}

    /** Returns the bits that an unsigned value needs. */
    public static int widthOf(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }

    static long byteCount(long count, int width) {
        return (count * width + 7) >>> 3;
    }

    static void unpack(byte[] data, int start, int width, int[] out, int from, int count) {
        int mask = (int) ((1L << width) - 1);
        int done = 0;
        if (width <= 16) {
            // Two loads give eight values.
            int half = 4 * width;
            for (int at = start; done + 8 <= count; done += 8, at += width) {
                unpackFour(LittleEndian.getLong(data, at), width, mask, out, from + done);
                unpackFour(
                        LittleEndian.getLong(data, at + (half >>> 3)) >>> (half & 7),
                        width,
                        mask,
                        out,
                        from + done + 4);
            }
        }
        for (long bit = (long) done * width; done < count; done++, bit += width) {
            out[from + done] = (int) (LittleEndian.getLong(data, start + (int) (bit >>> 3)) >>> (bit & 7)) & mask;
        }
    }

    private static void unpackFour(long word, int width, int mask, int[] out, int at) {
        out[at] = (int) word & mask;
        out[at + 1] = (int) (word >>> width) & mask;
        out[at + 2] = (int) (word >>> (2 * width)) & mask;
        out[at + 3] = (int) (word >>> (3 * width)) & mask;
    }

    /** Unpacks differences, and writes the running sum of {@code step} plus each, going on from {@code out[from - 1]}. */
    static void unpackSums(byte[] data, int start, int width, long step, long[] out, int from, int count) {
        long mask = width == Long.SIZE ? -1 : (1L << width) - 1;
        long sum = out[from - 1];
        long bit = 0;
        for (int i = from; i < from + count; i++, bit += width) {
            int at = start + (int) (bit >>> 3);
            long word = LittleEndian.getLong(data, at) >>> (bit & 7);
            if (width > 56) {
                word |= (long) data[at + Long.BYTES] << 1 << (63 - (bit & 7));
            }
            sum += step + (word & mask);
            out[i] = sum;
        }
    }

    /** Packs values, and zeros to fill the last group of eight. */
    static void pack(int[] values, int from, int count, int width, ByteSink sink) {
        int at = sink.extend((count + 7L) / 8 * width);
        byte[] data = sink.data();
        int done = 0;
        if (width <= 16) {
            // Two stores take eight values. What they write past those is overwritten by the next.
            int half = 4 * width;
            for (; done + 8 <= count; done += 8, at += width) {
                long second = packFour(values, from + done + 4, width);
                LittleEndian.setLong(data, at, packFour(values, from + done, width) | second << 1 << (half - 1));
                LittleEndian.setLong(data, at + Long.BYTES, second >>> (Long.SIZE - half));
            }
        }
        long word = 0;
        int bits = 0;
        for (; done < count; done++) {
            word |= (long) values[from + done] << bits;
            LittleEndian.setLong(data, at, word);
            bits += width;
            at += bits >>> 3;
            word >>>= bits & ~7;
            bits &= 7;
        }
        Arrays.fill(data, Math.min(sink.size(), at + (bits + 7) / 8), sink.size(), (byte) 0);
    }

    private static long packFour(int[] values, int at, int width) {
        return values[at]
                | (long) values[at + 1] << width
                | (long) values[at + 2] << (2 * width)
                | (long) values[at + 3] << (3 * width);
    }

    /** Packs a multiple of 64 values, which fill whole words. */
    static void pack(long[] values, int from, int count, int width, ByteSink sink) {
        int at = sink.extend(byteCount(count, width));
        byte[] data = sink.data();
        long word = 0;
        int bits = 0;
        for (int i = from; i < from + count; i++) {
            word |= values[i] << bits;
            bits += width;
            if (bits >= Long.SIZE) {
                LittleEndian.setLong(data, at, word);
                at += Long.BYTES;
                bits -= Long.SIZE;
                word = values[i] >>> 1 >>> (width - bits - 1);
            }
        }
    }
}
