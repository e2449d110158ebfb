package dev.lakehouse.arrow;

import dev.lakehouse.core.column.Vector;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Some consecutive rows of an Arrow column.
 *
 * @param nulls which are null, in themselves or in a struct above them, or null if none is
 */
@SuppressWarnings("ArrayRecordComponent") // Spans are never compared.
record Span(int from, int count, boolean @Nullable [] nulls) {
    boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    /** Adds the nulls that a column's bitmap of valid rows shows. */
    Span within(ArrowColumn column) {
        if (!column.hasValidity()) {
            return this;
        }
        ByteBuffer bits = bits(column, ArrowColumn.VALIDITY);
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

    /** Returns a bitmap from its start to the last of these rows. */
    ByteBuffer bits(ArrowColumn column, int buffer) {
        return column.bytes(buffer, 0, ((long) from + count + Byte.SIZE - 1) / Byte.SIZE);
    }

    /** Returns these rows of a buffer whose values have one width. */
    ByteBuffer of(ArrowColumn column, int buffer, int width) {
        return column.bytes(buffer, (long) from * width, (long) count * width);
    }

    /** Returns where the offsets of these rows lie, which are one more than the rows. */
    Span bounds() {
        return new Span(from, count + 1, null);
    }
}
