package dev.lakehouse.core.column;

import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Builds a {@link LongVector}. */
public final class LongBuilder extends VectorBuilder {
    private long[] values = new long[INITIAL_CAPACITY];

    public LongBuilder(Type type) {
        super(type);
    }

    public void add(long value) {
        reserve(1);
        values[size++] = value;
    }

    @Override
    public long byteSize() {
        return (long) Long.BYTES * size;
    }

    @Override
    public void addNull() {
        markNull();
        size++;
    }

    @Override
    void addValues(Vector source, int from, int to) {

        if (source instanceof LongVector longs && to - from > 1) {
            System.arraycopy(longs.values(), from, values, size, to - from);
            size += to - from;
        } else {
            for (int row = from; row < to; row++) {
                values[size++] = source.longAt(row);
            }
        }
    }

    @Override
    Vector buildWith(boolean @Nullable [] builtNulls) {
        return new LongVector(type, size, builtNulls, Arrays.copyOf(values, size));
    }

    @Override
    void grow(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }
}
