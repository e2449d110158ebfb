package dev.lakehouse.core.maintenance;

import dev.lakehouse.MaintenanceResult;
import java.util.List;

/** A piece of maintenance with its options. It is a record of plain values, so that a job can store it. Running it again does no harm. */
public interface Operation<R extends MaintenanceResult> {
    /** Refuses what cannot succeed, without doing any of the work. It is called before {@link #run}, and when a job is submitted. */
    default void check(Subject subject) {}

    R run(Subject subject);

    /** Returns the files and folders that its options name. */
    default List<String> locations() {
        return List.of();
    }

    /** An operation that deletes rows or files. */
    interface Deleting<R extends MaintenanceResult> extends Operation<R> {
        R dryRun(Subject subject);
    }
}
