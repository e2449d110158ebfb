package dev.lakehouse.arrow;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Decimals;
import dev.lakehouse.core.column.ListVector;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.VariantBytes;
import dev.lakehouse.core.column.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.iceberg.types.Type;

/** Copies one batch into the buffers of Arrow's format. */
final class Encoder {
    private final BufferAllocator allocator;
    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<ArrowBuf> buffers = new ArrayList<>();

    private Encoder(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    static ArrowRecordBatch encode(StructVector batch, BufferAllocator allocator) {
        Encoder encoder = new Encoder(allocator);
        try {
            encoder.addFields(batch);
            return new ArrowRecordBatch(batch.size(), encoder.nodes, encoder.buffers);
        } finally {
            encoder.buffers.forEach(ArrowBuf::close);
        }
    }

    private void addFields(StructVector struct) {
        for (int i = 0; i < struct.fieldCount(); i++) {
            add(struct.field(i));
        }
    }

    private void add(Vector vector) {
        int size = vector.size();
        int nullCount = size - vector.countPresent();
        nodes.add(new ArrowFieldNode(size, nullCount));
        if (vector.type().typeId() == Type.TypeID.UNKNOWN) {
            return;
        }
        boolean[] nulls = vector.nulls();
        addBits(nullCount == 0 ? 0 : size, row -> !requireNonNull(nulls)[row]);
        if (vector.type().isVariantType()) {
            add(VariantBytes.metadataOf(vector));
            add(VariantBytes.valuesOf(vector));
        } else if (vector instanceof StructVector struct) {
            addFields(struct);
        } else if (vector instanceof ListVector lists) {
            addOffsets(lists.offsets(), size);
            add(lists.elements());
        } else if (LongVector.holds(vector.type())) {
            addLongs(vector.type(), ((LongVector) vector.flat()).values(), size);
        } else {
            addBytes((BytesVector) vector.flat());
        }
    }

    private ByteBuffer newBuffer(long bytes) {
        ArrowBuf buffer = allocator.buffer(bytes).writerIndex(bytes);
        buffers.add(buffer);
        return buffer.nioBuffer(0, Math.toIntExact(bytes)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void addBits(int count, IntPredicate isSet) {
        ByteBuffer out = newBuffer((count + Byte.SIZE - 1) / Byte.SIZE);
        for (int from = 0; from < count; from += Byte.SIZE) {
            int bits = 0;
            for (int row = Math.min(count, from + Byte.SIZE) - 1; row >= from; row--) {
                bits = bits << 1 | (isSet.test(row) ? 1 : 0);
            }
            out.put((byte) bits);
        }
    }

    private void addOffsets(int[] offsets, int size) {
        int[] fromZero = offsets;
        if (offsets[0] != 0) {
            fromZero = new int[size + 1];
            Arrays.setAll(fromZero, row -> offsets[row] - offsets[0]);
        }
        newBuffer((size + 1L) * Integer.BYTES).asIntBuffer().put(fromZero, 0, size + 1);
    }

    private void addLongs(Type type, long[] values, int size) {
        switch (type.typeId()) {
            case BOOLEAN -> addBits(size, row -> values[row] != 0);
            case INTEGER, DATE -> putInts(values, size, newBuffer((long) size * Integer.BYTES));
            case FLOAT -> putFloats(values, size, newBuffer((long) size * Float.BYTES));
            case DECIMAL -> putDecimals(values, size, newBuffer((long) size * Decimals.WIDE_BYTES));
            default -> newBuffer((long) size * Long.BYTES).asLongBuffer().put(values, 0, size);
        }
    }

    private static void putInts(long[] values, int size, ByteBuffer out) {
        IntBuffer ints = out.asIntBuffer();
        for (int row = 0; row < size; row++) {
            ints.put(row, (int) values[row]);
        }
    }

    private static void putFloats(long[] values, int size, ByteBuffer out) {
        for (int row = 0; row < size; row++) {
            out.putFloat(row * Float.BYTES, (float) Double.longBitsToDouble(values[row]));
        }
    }

    private static void putDecimals(long[] values, int size, ByteBuffer out) {
        LongBuffer halves = out.asLongBuffer();
        for (int row = 0; row < size; row++) {
            halves.put(2 * row, values[row]);
            halves.put(2 * row + 1, values[row] >> (Long.SIZE - 1));
        }
    }

    private void addBytes(BytesVector values) {
        int[] offsets = values.offsets();
        Type.TypeID type = values.type().typeId();
        if (type == Type.TypeID.STRING || type == Type.TypeID.BINARY) {
            int length = offsets[values.size()] - offsets[0];
            addOffsets(offsets, values.size());
            newBuffer(length).put(values.data(), offsets[0], length);
            return;
        }
        int width = ArrowTypes.fixedWidth(values.type());
        ByteBuffer in = ByteBuffer.wrap(values.data());
        ByteBuffer out = newBuffer((long) values.size() * width);
        byte[] nothing = new byte[width];
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                out.put(nothing);
            } else if (type == Type.TypeID.DECIMAL) {
                out.putLong(in.getLong(offsets[row] + Long.BYTES)).putLong(in.getLong(offsets[row]) ^ Long.MIN_VALUE);
            } else {
                out.put(values.data(), offsets[row], width);
            }
        }
    }
}
