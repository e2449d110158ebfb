package dev.lakehouse.arrow;

import dev.lakehouse.core.column.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/**
 * Some consecutive rows of an Arrow vector.
 *
 * @param nulls which are null, in themselves or in a struct above them, or null if none is
 */
@SuppressWarnings("ArrayRecordComponent") // Spans are never compared.
record Span(int from, int count, boolean @Nullable [] nulls) {
    boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    /** Adds the nulls that a bitmap of valid rows shows. */
    Span within(ArrowBuf validity) {
        ByteBuffer bits = bytes(validity, 0, ((long) from + count + Byte.SIZE - 1) / Byte.SIZE);
        int all = -1;
        for (int at = from / Byte.SIZE; at < bits.limit(); at++) {
            all &= bits.get(at);
        }
        if (all == -1) {
            return this;
        }
        boolean[] more = new boolean[count];
        for (int row = 0; row < count; row++) {
            more[row] = isNull(row) || !isSet(bits, from + row);
        }
        return new Span(from, count, Vector.countNulls(more, count) == 0 ? null : more);
    }

    static boolean isSet(ByteBuffer bits, int position) {
        return (bits.get(position / Byte.SIZE) >> (position % Byte.SIZE) & 1) != 0;
    }

    /** Returns these rows of a buffer whose values have one width. */
    ByteBuffer of(ArrowBuf values, int width) {
        return bytes(values, (long) from * width, (long) count * width);
    }

    static ByteBuffer bytes(ArrowBuf buffer, long from, long length) {
        return buffer.nioBuffer(from, Math.toIntExact(length)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
