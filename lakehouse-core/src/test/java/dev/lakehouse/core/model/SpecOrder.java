package dev.lakehouse.core.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.apache.iceberg.util.ByteBuffers;

/** The order of Iceberg's spec: bytes are unsigned, text goes by code point, -0.0 is below 0.0 and NaN is last. */
public final class SpecOrder {
    private SpecOrder() {}

    @SuppressWarnings("unchecked") // Both values are of one column.
    public static int compare(Object left, Object right) {
        if (left instanceof UUID) {
            return left.toString().compareTo(right.toString());
        } else if (left instanceof CharSequence || left instanceof byte[] || left instanceof ByteBuffer) {
            return Arrays.compareUnsigned(bytes(left), bytes(right));
        }
        return ((Comparable<Object>) left).compareTo(right);
    }

    private static byte[] bytes(Object value) {
        if (value instanceof CharSequence text) {
            return text.toString().getBytes(UTF_8);
        }
        return value instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : (byte[]) value;
    }
}
