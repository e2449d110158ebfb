package dev.lakehouse.arrow;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Decimals;
import dev.lakehouse.core.column.DictionaryVector;
import dev.lakehouse.core.column.ListVector;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.VariantBytes;
import dev.lakehouse.core.column.Vector;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.iceberg.types.Type;

/** Copies one batch into the buffers of Arrow's format. */
final class Encoder {
    private static final int ALIGNMENT = 64;

    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<Part> parts = new ArrayList<>();
    private long length;

    private record Part(long from, int bytes, Consumer<ByteBuffer> fill) {}

    private Encoder() {}

    /** The buffers share one block, which malloc then reuses. Many small ones it gives back, and each page is faulted in anew. */
    static ArrowRecordBatch encode(StructVector batch, BufferAllocator allocator) {
        Encoder encoder = new Encoder();
        encoder.addFields(batch);
        try (ArrowBuf block = allocator.buffer(encoder.length)) {
            List<ArrowBuf> buffers = new ArrayList<>();
            for (Part part : encoder.parts) {
                part.fill().accept(VectorColumn.view(block, part.from(), part.bytes()));
                buffers.add(block.slice(part.from(), part.bytes()));
            }
            return new ArrowRecordBatch(batch.size(), encoder.nodes, buffers);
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
            addLongs(vector, size);
        } else {
            addBytes((BytesVector) vector.flat());
        }
    }

    private void addBuffer(long bytes, Consumer<ByteBuffer> fill) {
        parts.add(new Part(length, Math.toIntExact(bytes), fill));
        length += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }

    private void addBits(int count, IntPredicate isSet) {
        addBuffer((count + Byte.SIZE - 1) / Byte.SIZE, out -> {
            for (int from = 0; from < count; from += Byte.SIZE) {
                int bits = 0;
                for (int row = Math.min(count, from + Byte.SIZE) - 1; row >= from; row--) {
                    bits = bits << 1 | (isSet.test(row) ? 1 : 0);
                }
                out.put((byte) bits);
            }
        });
    }

    private void addOffsets(int[] offsets, int size) {
        int[] fromZero = offsets[0] == 0
                ? offsets
                : Arrays.stream(offsets, 0, size + 1)
                        .map(end -> end - offsets[0])
                        .toArray();
        addBuffer((size + 1L) * Integer.BYTES, out -> out.asIntBuffer().put(fromZero, 0, size + 1));
    }

    private void addLongs(Vector vector, int size) {
        switch (vector.type().typeId()) {
            case BOOLEAN -> addBits(size, row -> !vector.isNull(row) && vector.getBoolean(row));
            case INTEGER, DATE -> addBuffer((long) size * Integer.BYTES, out -> putInts(longs(vector), size, out));
            case FLOAT -> addBuffer((long) size * Float.BYTES, out -> putFloats(longs(vector), size, out));
            case DECIMAL -> addBuffer((long) size * Decimals.WIDE_BYTES, out -> putDecimals(vector, size, out));
            default ->
                addBuffer((long) size * Long.BYTES, out -> out.asLongBuffer().put(longs(vector), 0, size));
        }
    }

    private static long[] longs(Vector vector) {
        return ((LongVector) vector.flat()).values();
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

    /** They are the widest and often have a dictionary, so that is looked up on the way. */
    private static void putDecimals(Vector vector, int size, ByteBuffer out) {
        int[] ids = vector instanceof DictionaryVector encoded ? encoded.ids() : null;
        long[] values = longs(
                vector instanceof DictionaryVector encoded
                        ? encoded.dictionary().entries()
                        : vector);
        LongBuffer halves = out.asLongBuffer();
        for (int row = 0; row < size; row++) {
            long value = values[ids == null ? row : ids[row]];
            halves.put(2 * row, value);
            halves.put(2 * row + 1, value >> (Long.SIZE - 1));
        }
    }

    private void addBytes(BytesVector values) {
        int[] offsets = values.offsets();
        Type.TypeID type = values.type().typeId();
        if (type == Type.TypeID.STRING || type == Type.TypeID.BINARY) {
            int bytes = offsets[values.size()] - offsets[0];
            addOffsets(offsets, values.size());
            addBuffer(bytes, out -> out.put(values.data(), offsets[0], bytes));
        } else {
            int width = ArrowTypes.fixedWidth(values.type());
            addBuffer((long) values.size() * width, out -> putFixed(values, width, out));
        }
    }

    private static void putFixed(BytesVector values, int width, ByteBuffer out) {
        int[] offsets = values.offsets();
        Type.TypeID type = values.type().typeId();
        ByteBuffer in = ByteBuffer.wrap(values.data());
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
