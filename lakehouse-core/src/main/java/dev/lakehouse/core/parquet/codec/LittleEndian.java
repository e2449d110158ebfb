package dev.lakehouse.core.parquet.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Loads and stores whole words in byte arrays. */
public final class LittleEndian {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private LittleEndian() {}

    public static int getInt(byte[] data, int at) {
        return (int) INT.get(data, at);
    }

    public static long getLong(byte[] data, int at) {
        return (long) LONG.get(data, at);
    }

    /** Loads the first eight bytes of a value, or all of a shorter one. The array must go on for a word. */
    public static long getHead(byte[] data, int at, int length) {
        long word = getLong(data, at);
        return length >= Long.BYTES ? word : word & ((1L << (length * Byte.SIZE)) - 1);
    }

    public static void setInt(byte[] data, int at, int value) {
        INT.set(data, at, value);
    }

    public static void setLong(byte[] data, int at, long value) {
        LONG.set(data, at, value);
    }
}
