package dev.lakehouse.core.column;

import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Collects values for a {@link Vector}. {@link #build()} leaves it empty and ready for the next one. */
public abstract sealed class VectorBuilder permits LongBuilder, BytesBuilder, StructBuilder, ListBuilder {
    static final int INITIAL_CAPACITY = 16;

    final Type type;
    int size;

    /** Its length is the capacity of every array that has an entry for each row. */
    private boolean[] nulls = new boolean[INITIAL_CAPACITY];

    VectorBuilder(Type type) {
        this.type = type;
    }

    public static VectorBuilder of(Type type) {
        return switch (type.typeId()) {
            case STRUCT -> new StructBuilder(type.asStructType());
            case LIST, MAP -> new ListBuilder(type);
            default -> LongVector.holds(type) ? new LongBuilder(type) : new BytesBuilder(type);
        };
    }

    public final int size() {
        return size;
    }

    public abstract void addNull();

    /** Adds rows of a vector whose values are held the same way. */
    public final void addRange(Vector source, int from, int to) {
        reserve(to - from);
        if (source.nulls != null) {
            System.arraycopy(source.nulls, from, nulls, size, to - from);
        }
        addValues(source, from, to);
    }

    public Vector build() {
        // Comparing the marks with their neighbours is vectorized, and a loop over them is not.
        boolean[] builtNulls = size == 0 || (!nulls[0] && Arrays.mismatch(nulls, 0, size - 1, nulls, 1, size) < 0)
                ? null
                : Arrays.copyOf(nulls, size);
        Arrays.fill(nulls, 0, size, false);
        Vector built = buildWith(builtNulls);
        size = 0;
        return built;
    }

    /** Forgets all but the first rows, and whatever has been added towards the next. */
    public void truncate(int rows) {
        Arrays.fill(nulls, rows, size, false);
        size = rows;
    }

    /** Returns what {@link Vector#byteSize()} would. */
    public abstract long byteSize();

    /** Makes room for a row that is null, and marks it. */
    final void markNull() {
        reserve(1);
        nulls[size] = true;
    }

    final void reserve(int rows) {
        if (rows > nulls.length - size) {
            growBy(rows);
        }
    }

    private void growBy(int rows) {
        nulls = Arrays.copyOf(nulls, Capacity.grown(nulls.length, (long) size + rows));
        grow(nulls.length);
    }

    abstract void grow(int capacity);

    /** Room has been reserved. */
    abstract void addValues(Vector source, int from, int to);

    abstract Vector buildWith(boolean @Nullable [] builtNulls);
}
