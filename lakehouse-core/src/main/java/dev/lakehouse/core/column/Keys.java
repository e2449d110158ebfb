package dev.lakehouse.core.column;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.iceberg.types.Type;

/**
 * Gives every primitive value a key, so that one order, that of unsigned bytes, serves all types. Doubles run from
 * negative infinity through -0.0 and 0.0 to positive infinity, and then NaN.
 */
public final class Keys {
    private Keys() {}

    /** Returns the key of a row that is not null. */
    public static byte[] of(Vector vector, int row) {
        if (LongVector.holds(vector.type)) {
            return ofRank(rank(vector.longAt(row), LongVector.isFloating(vector.type)));
        }
        return ((BytesVector) vector.slice(row, row + 1).flat()).bytesAt(0);
    }

    /** Returns a long whose signed order is the order of the value that a {@link LongVector} holds. */
    public static long rank(long held, boolean floating) {
        return floating ? flipNegative(Double.doubleToLongBits(Double.longBitsToDouble(held))) : held;
    }

    /** Undoes {@link #rank}. */
    public static long unrank(long rank, boolean floating) {
        return floating ? flipNegative(rank) : rank;
    }

    public static byte[] ofRank(long rank) {
        return ByteBuffer.allocate(Long.BYTES).putLong(rank ^ Long.MIN_VALUE).array();
    }

    public static byte[] ofDouble(double value) {
        return ofRank(rank(Double.doubleToRawLongBits(value), true));
    }

    /** Reads the first eight bytes of a key, padded with zeros, as a rank. */
    public static long toRank(byte[] key) {
        return ByteBuffer.wrap(Arrays.copyOf(key, Long.BYTES)).getLong() ^ Long.MIN_VALUE;
    }

    /** Returns a vector of the one value that has this key. */
    public static Vector toVector(Type type, byte[] key) {
        return LongVector.holds(type)
                ? LongVector.of(type, unrank(toRank(key), LongVector.isFloating(type)))
                : BytesVector.of(type, key);
    }

    /** Returns the least key that is greater than this one. */
    public static byte[] successor(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    private static long flipNegative(long bits) {
        return bits ^ ((bits >> 63) & Long.MAX_VALUE);
    }
}
