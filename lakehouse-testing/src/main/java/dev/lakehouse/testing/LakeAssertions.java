package dev.lakehouse.testing;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Rows;

/**
 * AssertJ's {@code assertThat} for tables and rows. It can be imported beside AssertJ's own.
 *
 * <pre>{@code
 * assertThat(orders).hasSnapshotCount(2).rows().containsExactlyInAnyOrder(ada, bob);
 * }</pre>
 */
public final class LakeAssertions {
    private LakeAssertions() {}

    /** Starts assertions on a table. */
    public static TableAssert assertThat(LakeTable table) {
        return new TableAssert(table);
    }

    /** Starts assertions on rows, which are read once, now, into memory. */
    public static RowsAssert assertThat(Rows rows) {
        return new RowsAssert(rows);
    }
}
