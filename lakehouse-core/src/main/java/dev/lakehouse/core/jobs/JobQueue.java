package dev.lakehouse.core.jobs;

import dev.lakehouse.Job;
import dev.lakehouse.JobStatus;
import dev.lakehouse.JobTiming;
import dev.lakehouse.Jobs;
import dev.lakehouse.MaintenancePolicy;
import dev.lakehouse.MaintenanceResult;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.commit.Directory;
import dev.lakehouse.core.flow.Events;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.metastore.JobTable;
import dev.lakehouse.spi.LakehouseSettings;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The {@link Jobs} of one lakehouse. It starts no thread until there is something for one to do. */
public final class JobQueue implements Jobs, AutoCloseable {
    private final LakehouseSettings settings;
    private final Directory directory;
    private final Events events;
    private final Function<TableIdentifier, Subject> subjects;
    private @Nullable Parts parts;
    private @Nullable Dispatcher dispatcher;
    private @Nullable Routine automatic;
    private boolean closed;

    /** What the queue's threads work with. {@code subjects} opens the latest version of a table. */
    record Parts(
            JobTable table,
            JobJson json,
            JobTiming timing,
            Events events,
            Function<TableIdentifier, Subject> subjects) {}

    public JobQueue(
            LakehouseSettings settings,
            Directory directory,
            Events events,
            Function<TableIdentifier, Subject> subjects) {
        this.events = events;
        this.settings = settings;
        this.directory = directory;
        this.subjects = subjects;
    }

    /** Starts what the settings ask for, and takes up the jobs that earlier processes left. */
    public synchronized void open() {
        MaintenancePolicy policy = settings.maintenance();
        if (settings.readOnly()) {
            return;
        } else if (policy != null) {
            automatic = new Routine(
                    "lakehouse-maintenance",
                    settings.jobTiming().checkInterval(),
                    new AutomaticMaintenance(parts(), directory, policy, this::wakeWorkers));
            automatic.start();
        }
        if (directory
                .jobs()
                .filter(table -> settings.workers() != null || policy != null || table.hasUnfinished())
                .isPresent()) {
            startWorkers();
        }
    }

    private synchronized Parts parts() {
        if (parts == null) {
            JobTable table = directory
                    .jobs()
                    .orElseThrow(
                            () -> new UnsupportedFeatureException(
                                    "A REST catalog has no job queue, and so no automatic maintenance either. Call run() in place of submit()."));
            parts = new Parts(table, new JobJson(), settings.jobTiming(), events, subjects);
        }
        return parts;
    }

    synchronized void startWorkers() {
        int workers = Objects.requireNonNullElse(settings.workers(), 1);
        if (dispatcher == null && !closed && workers > 0 && !settings.readOnly()) {
            dispatcher = new Dispatcher(parts(), workers);
        }
    }

    private synchronized void wakeWorkers() {
        if (dispatcher != null) {
            dispatcher.wake();
        }
    }

    public <R extends MaintenanceResult> Job<R> submit(Subject subject, Operation<R> operation) {
        Parts queue = parts();
        operation.check(subject);
        long id = queue.table().submit(queue.json().request(subject.table(), operation));
        startWorkers();
        wakeWorkers();
        return new QueuedJob<>(this, id);
    }

    @Override
    public List<JobStatus> list() {
        return parts().table().list().stream().map(parts().json()::status).toList();
    }

    @Override
    public Job<MaintenanceResult> get(long id) {
        return new QueuedJob<>(this, status(id).id());
    }

    JobStatus status(long id) {
        return parts().table()
                .find(id)
                .map(parts().json()::status)
                .orElseThrow(() -> new NotFoundException("There is no job " + id + "."));
    }

    boolean cancel(long id) {
        boolean unfinished =
                Failures.translating("cancel job " + id, () -> parts().table().cancel(id));
        wakeWorkers();
        return unfinished;
    }

    @Override
    public void close() {
        Routine checks;
        Dispatcher workers;
        synchronized (this) {
            closed = true;
            checks = automatic;
            workers = dispatcher;
        }
        Optional.ofNullable(checks).ifPresent(Routine::close);
        Optional.ofNullable(workers).ifPresent(Dispatcher::close);
    }

    @Override
    public String toString() {
        return "Jobs of " + directory.name();
    }
}
