package dev.lakehouse.core.maintenance;

import dev.lakehouse.MaintenanceResult;

/** Runs operations that have been checked. Unless it says otherwise, it does so in this process. */
public interface Maintainer {
    Maintainer IN_PROCESS = new Maintainer() {};

    default <R extends MaintenanceResult> R run(Operation<R> operation, Subject subject) {
        return operation.run(subject);
    }

    default <R extends MaintenanceResult> R dryRun(Operation.Deleting<R> operation, Subject subject) {
        return operation.dryRun(subject);
    }
}
