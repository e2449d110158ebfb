package dev.lakehouse.core.parquet.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads little-endian data up to a limit. The array goes on for {@link #PADDING} bytes past the limit, so that bit
 * unpacking can always load whole words.
 */
public final class ByteSource {
    public static final int PADDING = 16;

    private final byte[] data;
    private final int limit;
    private int position;

    public ByteSource(byte[] data, int from, int to) {
        this.data = data;
        this.position = from;
        this.limit = to;
    }

    public byte[] data() {
        return data;
    }

    public int remaining() {
        return limit - position;
    }

    /** Moves past some bytes, and returns where they start. */
    public int skip(long count) {
        if (count < 0 || count > remaining()) {
            throw new DamagedDataException("a page ends before its values do");
        }
        position += (int) count;
        return position - (int) count;
    }

    /** Moves past some bytes, and returns a source of them alone. */
    public ByteSource split(int count) {
        int from = skip(count);
        return new ByteSource(data, from, from + count);
    }

    public int readByte() {
        return data[skip(1)] & 0xff;
    }

    public int readInt() {
        return LittleEndian.getInt(data, skip(Integer.BYTES));
    }

    long readVarint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int b = readByte();
            value |= (long) (b & 0x7f) << shift;
            if (b < 0x80) {
                return value;
            }
        }
        throw new DamagedDataException("a number in a page is longer than 64 bits");
    }

    long readZigZag() {
        long value = readVarint();
        return (value >>> 1) ^ -(value & 1);
    }

    /** Views the next bytes for a bulk copy, and moves past them. */
    public ByteBuffer readBuffer(long count) {
        return ByteBuffer.wrap(data, skip(count), (int) count).order(ByteOrder.LITTLE_ENDIAN);
    }
}
