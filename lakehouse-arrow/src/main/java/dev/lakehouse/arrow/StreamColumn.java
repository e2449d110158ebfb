package dev.lakehouse.arrow;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** A column that lies in the bytes of an IPC stream. */
record StreamColumn(Field field, int count, boolean hasValidity, List<ByteBuffer> buffers, List<ArrowColumn> children)
        implements ArrowColumn {
    @Override
    public ByteBuffer bytes(int buffer, long from, long length) {
        return part(buffers.get(buffer), from, length);
    }

    static ByteBuffer part(ByteBuffer whole, long from, long length) {
        Objects.checkFromIndexSize(from, length, whole.limit());
        return whole.slice((int) from, (int) length).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public byte[] value(int row) {
        Ranges ranges = Ranges.of(this, new Span(row, 1, null));
        ByteBuffer bytes =
                bytes(CHARACTERS, ranges.start().applyAsLong(0), ranges.length().applyAsLong(0));
        byte[] value = new byte[bytes.limit()];
        bytes.get(value);
        return value;
    }

    @Override
    public @Nullable Lookup lookup() {
        return null;
    }
}
