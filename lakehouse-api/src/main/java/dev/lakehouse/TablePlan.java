package dev.lakehouse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has to change for a table to be as a file defines it. Its {@code toString()} has a line for each change.
 *
 * <pre>{@code
 * TablePlan plan = lake.planTable(Path.of("orders.yaml"));
 * System.out.println(plan);
 * plan.apply("drop:fax");
 * }</pre>
 */
public interface TablePlan {
    /**
     * One difference between the file and the table.
     *
     * @param consent what {@link #apply} has to be given, if the change can break readers or lose data
     * @param obstacle why the change cannot be made, if it cannot
     */
    record Change(
            String description,
            @Nullable String consent,
            @Nullable String obstacle) {
        @Override
        public String toString() {
            return description
                    + (obstacle != null
                            ? " [impossible: " + obstacle + "]"
                            : consent != null ? " [needs " + consent + "]" : "");
        }
    }

    /** Returns the table's name. */
    String table();

    /** Returns the changes, of which there are none if the table is as defined. */
    List<Change> changes();

    /**
     * Makes the changes, or nothing if the table is as defined by now. The file is not read again. Columns, layout and properties change in one commit,
     * new quality rules follow in a second, and tags come last.
     *
     * @param consents the {@link Change#consent()} of each change that has one. Others are ignored
     * @throws InvalidInputException before any change, if one is impossible or lacks its consent
     * @throws CommitConflictException before any change, if the table now needs other changes than these
     */
    void apply(String... consents);
}
