package dev.lakehouse.core.parquet.write;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Capacity;
import dev.lakehouse.core.column.DictionaryVector;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.parquet.codec.ByteSink;
import java.util.Arrays;
import org.apache.iceberg.types.Type;

/** A reusable buffer for the non-null values of one page, so that the encoders see neither nulls nor batch boundaries. */
abstract sealed class PageValues {
    final Type type;
    int count;

    private PageValues(Type type) {
        this.type = type;
    }

    static PageValues of(Type type) {
        return LongVector.holds(type) ? new Longs(type) : new Bytes(type);
    }

    void clear() {
        count = 0;
    }

    final void addPresent(Vector source, int from, int to) {
        if (source instanceof DictionaryVector) {
            addFlat(source.slice(from, to).flat(), 0, to - from);
        } else {
            addFlat(source, from, to);
        }
    }

    abstract void addFlat(Vector source, int from, int to);

    /** Views the buffer. A view's bytes go on for a word past the last value. */
    abstract Vector view();

    private static final class Longs extends PageValues {
        private long[] values = {};

        Longs(Type type) {
            super(type);
        }

        @Override
        void addFlat(Vector source, int from, int to) {
            if (count + to - from > values.length) {
                values = Arrays.copyOf(values, Capacity.grown(values.length, (long) count + to - from));
            }
            long[] all = ((LongVector) source).values();
            boolean[] nulls = source.nulls();
            if (nulls == null) {
                System.arraycopy(all, from, values, count, to - from);
                count += to - from;
                return;
            }
            int next = count;
            for (int i = from; i < to; i++) {
                values[next] = all[i];
                next += nulls[i] ? 0 : 1;
            }
            count = next;
        }

        @Override
        Vector view() {
            return new LongVector(type, count, null, values);
        }
    }

    private static final class Bytes extends PageValues {
        private final ByteSink data = new ByteSink();
        private int[] offsets = {0};

        Bytes(Type type) {
            super(type);
        }

        @Override
        void clear() {
            super.clear();
            data.clear();
        }

        @Override
        void addFlat(Vector source, int from, int to) {
            if (count + to - from >= offsets.length) {
                offsets = Arrays.copyOf(offsets, Capacity.grown(offsets.length, count + 1L + to - from));
            }
            int[] ends = ((BytesVector) source).offsets();
            boolean[] nulls = source.nulls();
            int shift = data.size() - ends[from];
            data.write(((BytesVector) source).data(), ends[from], ends[to]);
            int next = count;
            for (int i = from; i < to; i++) {
                offsets[next + 1] = ends[i + 1] + shift;
                next += nulls != null && nulls[i] ? 0 : 1;
            }
            count = next;
        }

        @Override
        Vector view() {
            return new BytesVector(type, count, null, offsets, data.data());
        }
    }
}
