package dev.lakehouse.core.column;

import java.util.Arrays;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Builds a {@link StructVector}: add one value to each field, then call {@link #endRow()}. */
public final class StructBuilder extends VectorBuilder {
    private final VectorBuilder[] fields;

    public StructBuilder(StructType type) {
        super(type);
        this.fields = type.fields().stream()
                .map(field -> VectorBuilder.of(field.type()))
                .toArray(VectorBuilder[]::new);
    }

    public VectorBuilder field(int position) {
        return fields[position];
    }

    public void endRow() {
        reserve(1);
        size++;
    }

    @Override
    public StructVector build() {
        return (StructVector) super.build();
    }

    @Override
    public void truncate(int rows) {
        super.truncate(rows);
        for (VectorBuilder field : fields) {
            field.truncate(rows);
        }
    }

    @Override
    public long byteSize() {
        long bytes = 0;
        for (VectorBuilder field : fields) {
            bytes += field.byteSize();
        }
        return bytes;
    }

    @Override
    public void addNull() {
        markNull();
        for (VectorBuilder field : fields) {
            field.addNull();
        }
        size++;
    }

    @Override
    void grow(int capacity) {}

    @Override
    void addValues(Vector source, int from, int to) {
        for (int i = 0; i < fields.length; i++) {
            fields[i].addRange(((StructVector) source).field(i), from, to);
        }
        size += to - from;
    }

    @Override
    Vector buildWith(boolean @Nullable [] builtNulls) {
        return new StructVector(
                type.asStructType(),
                size,
                builtNulls,
                Arrays.stream(fields).map(VectorBuilder::build).toArray(Vector[]::new));
    }
}
