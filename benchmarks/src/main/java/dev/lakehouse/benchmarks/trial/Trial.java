package dev.lakehouse.benchmarks.trial;

import dev.lakehouse.benchmarks.data.Checksum;
import java.util.Optional;
import java.util.OptionalDouble;

/** One contestant's way of doing one operation. Only {@link #run} is timed. */
public interface Trial {
    /** Gets ready for a repetition, such as by making an empty table. */
    default void prepare() throws Exception {}

    /** Does the operation, and returns the number of rows that it read or wrote. */
    long run(int repetition) throws Exception;

    /** Returns the time that counts for the repetition that has just taken so long. */
    default double score(double seconds) {
        return seconds;
    }

    /** Adds to a checksum the rows that a repetition reads or, for a write, those in the table written last. */
    void check(int repetition, Checksum checksum) throws Exception;

    /** Returns the time that 99% of the timed repetitions' requests stayed within, in seconds. */
    default OptionalDouble p99() {
        return OptionalDouble.empty();
    }

    /** Returns the table written last. */
    default Optional<StoredTable> written() throws Exception {
        return Optional.empty();
    }
}
