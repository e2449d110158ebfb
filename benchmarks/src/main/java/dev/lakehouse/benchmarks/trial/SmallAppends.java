package dev.lakehouse.benchmarks.trial;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The appends of 100 rows that a commit case makes, and the threads that make them.
 *
 * @param <T> a contestant's row
 */
public final class SmallAppends<T> {
    private static final int ROWS = 100;

    /** A warm-up repetition is cut short, since a peer takes over a minute for a whole one. */
    private static final int WARM_UP_APPENDS = 96;

    private final Job job;
    private final List<T> rows;
    private final int threads;
    private final int appends;

    public SmallAppends(Job job, Function<Record, T> convert) {
        boolean contended = job.operation() == Operation.COMMIT_CONTENDED;
        this.job = job;
        this.rows = job.dataset().rows().map(convert).toList();
        this.threads = contended ? 8 : 1;
        this.appends = contended ? 400 : rows.size() / ROWS;
    }

    /** Makes the appends of a repetition, and returns their rows. */
    public long run(int repetition, Consumer<List<T>> append) {
        int each = (repetition < job.repetitions() ? appends : WARM_UP_APPENDS) / threads;
        IntStream.range(0, threads)
                .mapToObj(thread -> CompletableFuture.runAsync(
                        () -> IntStream.range(thread * each, (thread + 1) * each)
                                .forEach(number -> append.accept(rows(number))),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        return (long) threads * each * ROWS;
    }

    /** Returns the rows of one append. They repeat once the dataset is used up. */
    public List<T> rows(int number) {
        int from = number * ROWS % rows.size();
        return rows.subList(from, from + ROWS);
    }
}
