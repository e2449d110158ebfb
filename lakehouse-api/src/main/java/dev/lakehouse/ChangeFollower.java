package dev.lakehouse;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Hands out a table's changes in steps that neither overlap nor leave a gap. It holds nothing open, and is for one thread.
 *
 * <pre>{@code
 * ChangeFollower follower = orders.follow(history.position("orders").orElse(null));
 * while (true) {
 *     follower.next(Duration.ofMinutes(1))
 *             .ifPresent(step -> history.advancing("orders", step.from(), step.to()).append(step.changes()));
 * }
 * }</pre>
 */
public interface ChangeFollower {
    /**
     * The changes between two positions.
     *
     * @param from null if the step starts from nothing, and has each row of the table as an insert
     * @param to the position to save once the changes have been dealt with
     * @param changes lazy, and with the columns of {@link LakeChanges}. There may be none, as after a compaction
     */
    record Step(@Nullable String from, String to, Rows changes) {}

    /** Returns all that has been committed since the last step. If that is nothing, it waits for a commit, up to a limit. */
    Optional<Step> next(Duration limit);
}
