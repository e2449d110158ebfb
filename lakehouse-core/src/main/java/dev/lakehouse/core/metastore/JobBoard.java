package dev.lakehouse.core.metastore;

import dev.lakehouse.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A job queue as those see it who submit and watch jobs. All times are the database's. */
public interface JobBoard {
    /**
     * Work to be done on a table.
     *
     * @param tableKey tells the table from its namesakes
     */
    record Request(String table, String tableKey, String operation, String json) {}

    /** A job as it is stored. Its status has no result, which is still JSON. */
    record Entry(JobStatus status, @Nullable String result, String tableKey) {}

    /**
     * What makes a job needless: one of its kind on the table that is unfinished, has ended within one interval, or has failed within another.
     *
     * @param lookedAt a time of {@link #now} before the table was read. A job that has ended since may have done the work
     */
    record Recent(Instant lookedAt, Duration interval, Duration afterFailure) {}

    Instant now();

    /** Returns the new job's id. */
    long submit(Request request);

    /** Returns the new job's id, if there is one. */
    OptionalLong submitUnless(Recent recent, Request request);

    Optional<Entry> find(long id);

    List<Entry> list();

    /** Returns whether the job was unfinished. */
    boolean cancel(long id);
}
