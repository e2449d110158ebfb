package dev.lakehouse.core.column;

import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Collects values for a {@link Vector}. {@link #build()} leaves it empty and ready for the next one. */
public abstract sealed class VectorBuilder permits LongBuilder, BytesBuilder, StructBuilder, ListBuilder {
    static final int INITIAL_CAPACITY = 16;

    final Type type;
    int size;
    private boolean[] nulls = new boolean[0];
    private boolean hasNulls;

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

    public final void addNull() {
        reserveNulls(size + 1);
        nulls[size] = true;
        addBlank();
    }

    /** Adds rows of a vector whose values are held the same way. */
    public final void addRange(Vector source, int from, int to) {
        if (source.nulls != null) {
            reserveNulls(size + to - from);
            System.arraycopy(source.nulls, from, nulls, size, to - from);
        }
        addValues(source, from, to);
    }

    public Vector build() {
        boolean[] builtNulls = hasNulls ? Arrays.copyOf(nulls, size) : null;
        if (hasNulls) {
            Arrays.fill(nulls, false);
            hasNulls = false;
        }
        Vector built = buildWith(builtNulls);
        size = 0;
        return built;
    }

    /** Returns what {@link Vector#byteSize()} would. */
    public abstract long byteSize();

    /** Adds the place of a null. */
    abstract void addBlank();

    abstract void addValues(Vector source, int from, int to);

    abstract Vector buildWith(boolean @Nullable [] builtNulls);

    private void reserveNulls(int needed) {
        hasNulls = true;
        if (needed > nulls.length) {
            nulls = Arrays.copyOf(nulls, Capacity.grown(nulls.length, needed));
        }
    }
}
