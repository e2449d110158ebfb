package dev.lakehouse.benchmarks.trial;

import dev.lakehouse.benchmarks.data.Checksum;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A read whose results, be they rows or batches, are counted when it is timed and summed when it is checked.
 *
 * @param <T> what the read hands over
 */
public final class ReadTrial<T> implements Trial {
    /** The read itself. */
    public interface Query<T> {
        void run(int repetition, Consumer<T> results) throws Exception;
    }

    private final Query<T> query;
    private final ToIntFunction<T> rowCount;
    private final BiConsumer<Checksum, T> addToChecksum;

    public ReadTrial(Query<T> query, ToIntFunction<T> rowCount, BiConsumer<Checksum, T> addToChecksum) {
        this.query = query;
        this.rowCount = rowCount;
        this.addToChecksum = addToChecksum;
    }

    /** Returns a trial whose query hands over one row at a time. */
    public static <T> Trial ofRows(Query<T> query, BiConsumer<Checksum, T> addToChecksum) {
        return new ReadTrial<>(query, row -> 1, addToChecksum);
    }

    @Override
    public long run(int repetition) throws Exception {
        var counter = new Counter();
        query.run(repetition, counter);
        return counter.rows;
    }

    @Override
    public void check(int repetition, Checksum checksum) throws Exception {
        query.run(repetition, result -> addToChecksum.accept(checksum, result));
    }

    private final class Counter implements Consumer<T> {
        private long rows;

        @SuppressWarnings("UnusedVariable") // Each result escapes here, so the JIT cannot skip making it.
        private @Nullable T last;

        @Override
        public void accept(T result) {
            last = result;
            rows += rowCount.applyAsInt(result);
        }
    }
}
