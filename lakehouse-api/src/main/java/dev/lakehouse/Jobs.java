package dev.lakehouse;

import java.util.List;

/** The queue of {@linkplain MaintenanceTask#submit() submitted} maintenance. It is in the metastore, so all processes share it. */
public interface Jobs {
    /** Lists the jobs, oldest first. Those that have ended are kept for 30 days. */
    List<JobStatus> list();

    /**
     * Finds a job by its id.
     *
     * @throws NotFoundException if there is none
     */
    Job<MaintenanceResult> get(long id);

    /**
     * Starts this lakehouse's {@linkplain Lakehouse.Builder#workers workers} now, so that it runs the jobs that other processes submit.
     *
     * @throws LakehouseException if it can have none
     */
    void startWorkers();
}
