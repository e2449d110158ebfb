package dev.lakehouse.core.sort;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.flow.Cursor;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the rows of batches in memory into key order. */
final class SortedBuffer implements Cursor<Picks> {
    private final List<Keyed> batches;
    private final long batchBytes;
    private final int[] order;
    private final int[] batchOf;
    private final int[] firstRows;
    private final long[] rowBytes;
    private int next;

    SortedBuffer(List<Keyed> batches, long batchBytes) {
        this.batches = batches;
        this.batchBytes = batchBytes;
        this.order = batches.isEmpty()
                ? new int[0]
                : KeySort.order((BytesVector)
                        Vector.concat(batches.stream().map(Keyed::keys).toList()));
        this.batchOf = new int[order.length];
        this.firstRows = new int[batches.size() + 1];
        this.rowBytes = batches.stream()
                .mapToLong(batch -> batch.byteSize() / batch.size())
                .toArray();
        for (int batch = 0; batch < batches.size(); batch++) {
            firstRows[batch + 1] = firstRows[batch] + batches.get(batch).size();
            Arrays.fill(batchOf, firstRows[batch], firstRows[batch + 1], batch);
        }
    }

    @Override
    public @Nullable Picks next() {
        Picks picks = new Picks(batchBytes);
        for (; next < order.length && !picks.isFull(); next++) {
            int batch = batchOf[order[next]];
            picks.add(batches.get(batch), order[next] - firstRows[batch], rowBytes[batch]);
        }
        return picks.isEmpty() ? null : picks;
    }
}
