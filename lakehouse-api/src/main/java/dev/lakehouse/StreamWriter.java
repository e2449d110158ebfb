package dev.lakehouse;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Appends rows that come one at a time, and commits them by age or by size. Any number of threads may write.
 *
 * <pre>{@code
 * try (StreamWriter writer = readings.newStream("sensors").commitEvery(Duration.ofSeconds(5)).open()) {
 *     for (Message message : feed.after(writer.position())) {
 *         writer.write(message.reading(), message.id()).thenRun(message::acknowledge);
 *     }
 * }
 * }</pre>
 *
 * <p>If a commit fails, so do its rows, all later ones and every further call, which leaves no gap. Open another writer, and resume from its position.
 */
public interface StreamWriter extends AutoCloseable {
    /** Describes a writer. Immutable: each setter returns a changed copy. */
    interface Builder {
        /** Commits once the oldest waiting row is this old. The default is a minute. */
        Builder commitEvery(Duration age);

        /** Commits once the waiting rows come to this many bytes, uncompressed. The default is 1 GiB. They do not wait in memory. */
        Builder commitAt(long bytes);

        /** Opens the writer, for the columns that the table has now. The caller closes it before the lakehouse. */
        StreamWriter open();
    }

    /**
     * Takes a record, a bean, a map or a {@link Row}, and does not keep it. It blocks while rows come faster than they are stored.
     *
     * @return the commit that will hold the row. Rows share it, so it cannot be cancelled or completed. What depends on it runs on the writer's thread
     * @throws InvalidInputException if a value does not fit. Only this row is refused
     */
    CompletableFuture<Commit> write(Object row);

    /** Writes a row, and moves the position with it. The last position that is given before a commit is stored in it. */
    CompletableFuture<Commit> write(Object row, String position);

    /** Moves the position past something that gives no row. */
    CompletableFuture<Commit> skipTo(String position);

    /** Returns the position of the last commit, this writer's or an earlier one's. */
    Optional<String> position();

    /** Commits the waiting rows now, and returns once they are durable. */
    void flush();

    /** Flushes, and refuses further rows. */
    @Override
    void close();
}
