package dev.lakehouse.core.parquet.codec;

import dev.lakehouse.core.column.Capacity;
import java.util.Arrays;

/** Collects little-endian data. Its array always has two spare words at the end, for whole-word loads and stores. */
public final class ByteSink {
    private byte[] data = new byte[64];
    private int size;

    public byte[] data() {
        return data;
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    /** Adds room for some bytes, and returns where it starts. Ask for {@link #data()} afterwards. */
    public int extend(long count) {
        if (size + count + ByteSource.PADDING > data.length) {
            data = Arrays.copyOf(data, Capacity.grown(data.length, size + count + ByteSource.PADDING));
        }
        size += (int) count;
        return size - (int) count;
    }

    public void write(byte[] source, int from, int to) {
        int at = extend(to - from);
        System.arraycopy(source, from, data, at, to - from);
    }

    public void writeByte(int value) {
        writeLowBytes(value, 1);
    }

    public void writeLowBytes(long value, int count) {
        int at = extend(count);
        LittleEndian.setLong(data, at, value);
    }

    void writeVarint(long value) {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            writeByte((int) rest | 0x80);
        }
        writeByte((int) rest);
    }

    void writeZigZag(long value) {
        writeVarint((value << 1) ^ (value >> 63));
    }
}
