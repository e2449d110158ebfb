package dev.lakehouse.core.sort;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.column.VectorBuilder;
import dev.lakehouse.core.flow.BatchSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** Rows chosen from several batches, which any thread can then copy into one. */
final class Picks {
    private final long maxBytes;
    private final List<Keyed> sources = new ArrayList<>();
    private final IdentityHashMap<Keyed, Integer> numbers = new IdentityHashMap<>();
    private int[] sourceOf = new int[64];
    private int[] rows = new int[64];
    private int count;
    private long bytes;

    Picks(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    boolean isEmpty() {
        return count == 0;
    }

    boolean isFull() {
        return count == BatchSource.BATCH_ROWS || bytes >= maxBytes;
    }

    /** {@code rowBytes} need only be an estimate. */
    void add(Keyed source, int row, long rowBytes) {
        if (count == rows.length) {
            rows = Arrays.copyOf(rows, 2 * count);
            sourceOf = Arrays.copyOf(sourceOf, 2 * count);
        }
        sourceOf[count] = numbers.computeIfAbsent(source, added -> {
            sources.add(added);
            return sources.size() - 1;
        });
        rows[count++] = row;
        bytes += rowBytes;
    }

    Keyed gather() {
        return new Keyed((BytesVector) gather(sources.stream().map(Keyed::keys).toArray(Vector[]::new)), (StructVector)
                gather(sources.stream().map(Keyed::rows).toArray(Vector[]::new)));
    }

    /** Goes a column at a time, so that fewer arrays compete for the processor's cache. */
    private Vector gather(Vector[] columns) {
        if (columns[0] instanceof StructVector first
                && Arrays.stream(columns).allMatch(column -> column.nulls() == null)) {
            Vector[] fields = new Vector[first.fieldCount()];
            Arrays.setAll(
                    fields,
                    field -> gather(Arrays.stream(columns)
                            .map(column -> ((StructVector) column).field(field))
                            .toArray(Vector[]::new)));
            return new StructVector(first.type().asStructType(), count, null, fields);
        }
        VectorBuilder gathered = VectorBuilder.of(columns[0].type());
        for (int from = 0, to = 1; from < count; from = to++) {
            while (to < count && sourceOf[to] == sourceOf[from] && rows[to] == rows[to - 1] + 1) {
                to++;
            }
            gathered.addRange(columns[sourceOf[from]], rows[from], rows[from] + to - from);
        }
        return gathered.build();
    }
}
