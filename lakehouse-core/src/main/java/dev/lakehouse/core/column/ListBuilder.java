package dev.lakehouse.core.column;

import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Builds a {@link ListVector}: add a row's elements, then call {@link #endRow()}. */
public final class ListBuilder extends VectorBuilder {
    private final VectorBuilder elements;
    private int[] offsets = new int[INITIAL_CAPACITY + 1];

    ListBuilder(Type type) {
        super(type);
        this.elements = VectorBuilder.of(ListVector.elementType(type));
    }

    public VectorBuilder elements() {
        return elements;
    }

    public void endRow() {
        reserve(1);
        offsets[++size] = elements.size;
    }

    @Override
    public void truncate(int rows) {
        super.truncate(rows);
        elements.truncate(offsets[rows]);
    }

    @Override
    public long byteSize() {
        return (long) Integer.BYTES * size + elements.byteSize();
    }

    @Override
    public void addNull() {
        markNull();
        endRow();
    }

    @Override
    void addValues(Vector source, int from, int to) {
        ListVector lists = (ListVector) source;
        int[] ends = lists.offsets();
        int shift = elements.size - ends[from];
        elements.addRange(lists.elements(), ends[from], ends[to]);
        for (int row = from; row < to; row++) {
            offsets[++size] = ends[row + 1] + shift;
        }
    }

    @Override
    Vector buildWith(boolean @Nullable [] builtNulls) {
        return new ListVector(type, size, builtNulls, Arrays.copyOf(offsets, size + 1), elements.build());
    }

    @Override
    void grow(int capacity) {
        offsets = Arrays.copyOf(offsets, capacity + 1);
    }
}
