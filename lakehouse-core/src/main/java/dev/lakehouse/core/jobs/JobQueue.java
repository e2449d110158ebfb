package dev.lakehouse.core.jobs;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.JobStatus;
import dev.lakehouse.JobTiming;
import dev.lakehouse.MaintenancePolicy;
import dev.lakehouse.MaintenanceResult;
import dev.lakehouse.Pipeline;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.commit.Directory;
import dev.lakehouse.core.flow.Events;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.flow.Routine;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.maintenance.Maintainer;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.metastore.JobBoard;
import dev.lakehouse.core.metastore.JobTable;
import dev.lakehouse.core.pipeline.Blueprint;
import dev.lakehouse.spi.LakehouseSettings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The job queue of one lakehouse, and its workers. It starts no thread until there is something for one to do. */
public final class JobQueue implements AutoCloseable {
    private final LakehouseSettings settings;
    private final Directory directory;
    private final Events events;
    private final Maintainer maintainer;
    private final Function<TableIdentifier, Subject> subjects;
    private @Nullable Parts parts;
    private @Nullable Dispatcher dispatcher;
    private @Nullable Routine automatic;
    private @Nullable Function<Blueprint, MaintenanceResult> pipelines;
    private final Set<Routine> schedules = ConcurrentHashMap.newKeySet();
    private boolean closed;

    /** What the queue's threads work with. {@code subjects} opens the latest version of a table. */
    record Parts(
            JobBoard board,
            JobJson json,
            JobTiming timing,
            Events events,
            Maintainer maintainer,
            Function<TableIdentifier, Subject> subjects,
            Function<Blueprint, MaintenanceResult> pipelines) {}

    public JobQueue(
            LakehouseSettings settings,
            Directory directory,
            Events events,
            Maintainer maintainer,
            Function<TableIdentifier, Subject> subjects) {
        this.events = events;
        this.maintainer = maintainer;
        this.settings = settings;
        this.directory = directory;
        this.subjects = subjects;
    }

    /** Starts what the settings ask for, and takes up the jobs that earlier processes left. */
    public synchronized void open(Function<Blueprint, MaintenanceResult> pipelines) {
        this.pipelines = pipelines;
        MaintenancePolicy policy = settings.maintenance();
        if (settings.readOnly()) {
            return;
        } else if (table().isEmpty() && Objects.requireNonNullElse(settings.workers(), 0) > 0) {
            throw workersAreTheServers();
        } else if (policy != null) {
            automatic = new Routine(
                    "lakehouse-maintenance",
                    settings.jobTiming().checkInterval(),
                    new AutomaticMaintenance(parts(), directory, policy, this::wakeWorkers));
            automatic.start();
        }
        if (table().filter(table -> settings.workers() != null || policy != null || table.hasUnfinished())
                .isPresent()) {
            startAnyWorkers();
        }
    }

    /** Returns the queue as workers need it. That of a server is for its own workers alone. */
    private Optional<JobTable> table() {
        return directory.jobs().filter(JobTable.class::isInstance).map(JobTable.class::cast);
    }

    private synchronized Parts parts() {
        if (parts == null) {
            JobBoard board = directory
                    .jobs()
                    .orElseThrow(
                            () -> new UnsupportedFeatureException(
                                    "This REST catalog has no job queue, and so no automatic maintenance either: only a Lakehouse server has. Call run() in place of submit()."));
            parts = new Parts(
                    board,
                    new JobJson(),
                    settings.jobTiming(),
                    events,
                    maintainer,
                    subjects,
                    requireNonNull(pipelines));
        }
        return parts;
    }

    synchronized void startWorkers() {
        startAnyWorkers();
        if (table().isEmpty()) {
            throw workersAreTheServers();
        } else if (dispatcher == null) {
            throw new InvalidInputException(
                    "This lakehouse runs no jobs: it is read-only or closed, or its number of workers is 0.");
        }
    }

    private static UnsupportedFeatureException workersAreTheServers() {
        return new UnsupportedFeatureException(
                "The jobs of a REST catalog run on its server. Start workers where the server's database is open.");
    }

    /** Starts the workers that this lakehouse may have. */
    public synchronized void startAnyWorkers() {
        int workers = Objects.requireNonNullElse(settings.workers(), 1);
        if (dispatcher == null && !closed && workers > 0 && !settings.readOnly()) {
            dispatcher = table().map(table -> new Dispatcher(parts(), table, workers))
                    .orElse(null);
        }
    }

    private synchronized void wakeWorkers() {
        if (dispatcher != null) {
            dispatcher.wake();
        }
    }

    public long submit(Subject subject, Operation<?> operation) {
        Parts queue = parts();
        operation.check(subject);
        return submit(queue.json().request(subject.table(), operation));
    }

    long submit(Blueprint pipeline) {
        return submit(request(pipeline));
    }

    private long submit(JobBoard.Request request) {
        long id = board().submit(request);
        startAnyWorkers();
        wakeWorkers();
        return id;
    }

    private JobBoard.Request request(Blueprint pipeline) {
        if (table().isEmpty()) {
            throw new UnsupportedFeatureException(
                    "A pipeline can be queued only where the metastore's database is open. Call run() here.");
        }
        return parts().json().request(pipeline);
    }

    synchronized Pipeline.Schedule schedule(Blueprint pipeline, Duration interval) {
        JobBoard.Request request = request(pipeline);
        Routine routine = new Routine(
                "lakehouse-schedule",
                Collections.min(List.of(interval, settings.jobTiming().checkInterval())),
                () -> {
                    if (board().submitUnless(new JobBoard.Recent(board().now(), interval, interval), request)
                            .isPresent()) {
                        wakeWorkers();
                    }
                });
        if (closed) {
            throw Workers.closedError();
        }
        startAnyWorkers();
        schedules.add(routine);
        routine.start();
        return () -> {
            routine.close();
            schedules.remove(routine);
        };
    }

    /** Returns the new job's id, if there is one. */
    public OptionalLong submitUnless(JobBoard.Recent recent, Subject subject, Operation<?> operation) {
        operation.check(subject);
        OptionalLong id = board().submitUnless(recent, parts().json().request(subject.table(), operation));
        wakeWorkers();
        return id;
    }

    /** Returns the jobs as they are stored. */
    public JobBoard board() {
        return parts().board();
    }

    /** Reads an operation that was asked for over REST. Options that are left out have their defaults. */
    public Operation<?> parse(String operation, JsonNode options) {
        return parts().json().requested(operation, options);
    }

    JobStatus status(JobBoard.Entry job) {
        return parts().json().status(job);
    }

    boolean cancel(long id) {
        boolean unfinished = Failures.translating("cancel job " + id, () -> board().cancel(id));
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
        schedules.forEach(Routine::close);
        Optional.ofNullable(checks).ifPresent(Routine::close);
        Optional.ofNullable(workers).ifPresent(Dispatcher::close);
    }

    @Override
    public String toString() {
        return "Jobs of " + directory.name();
    }
}
