package dev.lakehouse.core.sort;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Capacity;
import dev.lakehouse.core.column.ListVector;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.StructType;

/** Copies flat vectors to bytes and back, for this process alone to read. */
final class VectorBytes {
    private VectorBytes() {}

    static ByteBuffer write(List<Vector> vectors) {
        ByteBuffer out = ByteBuffer.allocate(Capacity.exactly(
                        vectors.stream().mapToLong(VectorBytes::length).sum()))
                .order(ByteOrder.nativeOrder());
        vectors.forEach(vector -> write(vector, out));
        return out.flip();
    }

    private static long length(Vector vector) {
        long header = Integer.BYTES + 1L + (vector.nulls() == null ? 0 : vector.size());
        if (vector instanceof StructVector struct) {
            return header
                    + IntStream.range(0, struct.fieldCount())
                            .mapToLong(field -> length(struct.field(field)))
                            .sum();
        }
        return header
                + Integer.BYTES
                + (vector instanceof ListVector list
                        ? (long) Integer.BYTES * list.size() + length(list.elements())
                        : vector.byteSize());
    }

    private static void write(Vector vector, ByteBuffer out) {
        int size = vector.size();
        boolean[] nulls = vector.nulls();
        out.putInt(size).put((byte) (nulls == null ? 0 : 1));
        for (int row = 0; nulls != null && row < size; row++) {
            out.put((byte) (nulls[row] ? 1 : 0));
        }
        if (vector instanceof StructVector struct) {
            IntStream.range(0, struct.fieldCount()).forEach(field -> write(struct.field(field), out));
        } else if (vector instanceof ListVector list) {
            advance(out, Integer.BYTES * (size + 1)).asIntBuffer().put(list.offsets(), 0, size + 1);
            write(list.elements(), out);
        } else if (vector instanceof BytesVector bytes) {
            advance(out, Integer.BYTES * (size + 1)).asIntBuffer().put(bytes.offsets(), 0, size + 1);
            out.put(bytes.data(), 0, bytes.offsets()[size]);
        } else {
            advance(out, Long.BYTES * size).asLongBuffer().put(((LongVector) vector).values(), 0, size);
        }
    }

    static Vector read(Type type, ByteBuffer in) {
        int size = in.getInt();
        boolean[] nulls = in.get() == 0 ? null : new boolean[size];
        for (int row = 0; nulls != null && row < size; row++) {
            nulls[row] = in.get() != 0;
        }
        if (type instanceof StructType struct) {
            return new StructVector(
                    struct,
                    size,
                    nulls,
                    struct.fields().stream()
                            .map(field -> read(field.type(), in))
                            .toArray(Vector[]::new));
        } else if (LongVector.holds(type)) {
            long[] values = new long[size];
            advance(in, Long.BYTES * size).asLongBuffer().get(values);
            return new LongVector(type, size, nulls, values);
        }
        int[] offsets = new int[size + 1];
        advance(in, Integer.BYTES * offsets.length).asIntBuffer().get(offsets);
        if (type.isNestedType()) {
            return new ListVector(type, size, nulls, offsets, read(ListVector.elementType(type), in));
        }
        byte[] data = new byte[offsets[size]];
        in.get(data);
        return new BytesVector(type, size, nulls, offsets, data);
    }

    /** Moves past some bytes, and returns a view of them. */
    private static ByteBuffer advance(ByteBuffer buffer, int count) {
        ByteBuffer view = buffer.slice(buffer.position(), count).order(buffer.order());
        buffer.position(buffer.position() + count);
        return view;
    }
}
