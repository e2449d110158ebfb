package dev.lakehouse.arrow;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Values in Arrow's layout, whichever memory holds them. Buffers are numbered in the format's order. */
interface ArrowColumn {
    int VALIDITY = 0;
    int VALUES = 1;
    int OFFSETS = 1;
    int SIZES = 2;
    int CHARACTERS = 2;

    Field field();

    int count();

    List<ArrowColumn> children();

    /** Whether there is a bitmap of valid rows. */
    boolean hasValidity();

    /**
     * Views part of a buffer, in little-endian order.
     *
     * @throws IndexOutOfBoundsException if the buffer is too short
     */
    ByteBuffer bytes(int buffer, long from, long length);

    /** Copies one string or binary value that is not null. */
    byte[] value(int row);

    /** Returns null unless the rows refer to a dictionary or to runs. */
    @Nullable
    Lookup lookup();

    record Lookup(ArrowColumn values, IntUnaryOperator positionOfRow) {}
}
