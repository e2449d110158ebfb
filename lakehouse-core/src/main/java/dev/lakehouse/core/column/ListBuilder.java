package dev.lakehouse.core.column;

import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Builds a {@link ListVector}: add a row's elements, then call {@link #endRow()}. */
public final class ListBuilder extends VectorBuilder {
    private final VectorBuilder elements;
    private int[] offsets = new int[INITIAL_CAPACITY];

    ListBuilder(Type type) {
        super(type);
        this.elements = VectorBuilder.of(ListVector.elementType(type));
    }

    public VectorBuilder elements() {
        return elements;
    }

    public void endRow() {
        endRowAt(elements.size);
    }

    @Override
    public long byteSize() {
        return (long) Integer.BYTES * size + elements.byteSize();
    }

    @Override
    void addBlank() {
        endRow();
    }

    @Override
    void addValues(Vector source, int from, int to) {
        ListVector lists = (ListVector) source;
        int[] ends = lists.offsets();
        int shift = elements.size - ends[from];
        elements.addRange(lists.elements(), ends[from], ends[to]);
        for (int row = from; row < to; row++) {
            endRowAt(ends[row + 1] + shift);
        }
    }

    @Override
    Vector buildWith(boolean @Nullable [] builtNulls) {
        return new ListVector(type, size, builtNulls, Arrays.copyOf(offsets, size + 1), elements.build());
    }

    private void endRowAt(int end) {
        if (size + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, Capacity.grown(offsets.length, size + 2L));
        }
        offsets[++size] = end;
    }
}
