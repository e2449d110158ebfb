package dev.lakehouse;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A read of one table. It is immutable, so each refinement returns a new scan, and lazy: each terminal call reads one
 * snapshot afresh. As in a SQL statement, filters apply before the limit whatever the order of the calls, and may use
 * columns that are not selected.
 *
 * <pre>{@code
 * orders.scan().where("total > ? and customer like 'a%'", 100).select("id", "total").limit(10).show();
 * }</pre>
 */
public interface LakeScan extends Rows {
    /**
     * Keeps the rows for which a SQL condition is true. Several conditions must all hold.
     *
     * @param parameters one value for each {@code ?}; in {@code in (?)}, a collection stands for its elements
     * @throws InvalidInputException if the condition does not parse
     */
    LakeScan where(String condition, @Nullable Object... parameters);

    /** Keeps the rows for which a filter is true. */
    LakeScan where(Filter filter);

    /** Keeps these columns, in this order. {@code address.city} selects a field of a struct as a column. */
    LakeScan select(String... columns);

    /** Stops after this many rows. */
    LakeScan limit(long rows);

    /** Reads the table as one commit left it, with the schema of that time. */
    LakeScan atSnapshot(long snapshotId);

    /** Reads the snapshot that was current at a moment. */
    LakeScan asOf(Instant time);

    /** Reads the snapshot that a branch or tag points to. */
    LakeScan atRef(String branchOrTag);

    /** Plans the scan without reading rows, and tells what would be skipped. */
    ScanPlan explain();
}
