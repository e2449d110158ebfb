package dev.lakehouse.core.jobs;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Job;
import dev.lakehouse.JobStatus;
import dev.lakehouse.Jobs;
import dev.lakehouse.MaintenanceResult;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.Pipeline;
import dev.lakehouse.Securable;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.access.Guard;
import dev.lakehouse.core.access.Scope;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.maintenance.adopt.AddFiles;
import dev.lakehouse.core.maintenance.cleanup.Purge;
import dev.lakehouse.core.maintenance.retention.Erase;
import dev.lakehouse.core.maintenance.retention.Retain;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.metastore.JobBoard;
import dev.lakehouse.core.metastore.Ownership;
import dev.lakehouse.core.pipeline.Blueprint;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/** The {@link Jobs} of one caller, who sees those on the tables that it may maintain. */
public record GuardedJobs(JobQueue queue, Guard guard, Function<TableIdentifier, Scope> scopes) implements Jobs {
    /** Checks all that an operation needs, and returns its table as the caller is to sign it. */
    public static Subject clear(Guard guard, Subject subject, Operation<?> operation) {
        if (!operation.locations().isEmpty()) {
            guard.require(Act.USE_FILES);
        }
        if (operation instanceof AddFiles || operation instanceof Retain || operation instanceof Erase) {
            guard.open(Act.COMMIT, subject.table());
        }
        return subject.at(guard.open(
                operation instanceof Purge ? Act.DROP : Act.MAINTAIN, subject.table(), operation.locations()));
    }

    public <R extends MaintenanceResult> Job<R> submit(Subject subject, Operation<R> operation) {
        return new QueuedJob<>(this, queue.submit(clear(guard, subject, operation), operation));
    }

    public Job<MaintenanceResult.Refreshed> submit(Blueprint pipeline) {
        guard.require(Act.ADMINISTER);
        return new QueuedJob<>(this, queue.submit(pipeline));
    }

    public Pipeline.Schedule schedule(Blueprint pipeline, Duration interval) {
        guard.require(Act.ADMINISTER);
        if (interval.toMillis() <= 0) {
            throw new InvalidInputException("The interval is " + interval + ", and has to be at least a millisecond.");
        }
        return queue.schedule(pipeline, interval);
    }

    @Override
    public List<JobStatus> list() {
        return entries().stream().map(queue::status).toList();
    }

    /** Returns the jobs as they are stored. */
    public List<JobBoard.Entry> entries() {
        guard.require(Act.LIST);
        Guard fixed = guard.fixed();
        Map<List<String>, Boolean> visible = new HashMap<>();
        return queue.board().list().stream()
                .filter(job -> guard.isTrusted()
                        || visible.computeIfAbsent(
                                List.of(
                                        job.status().table(),
                                        job.tableKey(),
                                        job.status().operation()),
                                any -> isRefresh(job)
                                        ? fixed.allows(Act.ADMINISTER, Scope.LAKEHOUSE)
                                        : fixed.allows(Act.MAINTAIN, scope(job))))
                .toList();
    }

    @Override
    public Job<MaintenanceResult> get(long id) {
        return new QueuedJob<>(this, entry(id).status().id());
    }

    public JobBoard.Entry entry(long id) {
        JobBoard.Entry job =
                queue.board().find(id).orElseThrow(() -> new NotFoundException("There is no job " + id + "."));
        if (!guard.isTrusted() && isRefresh(job)) {
            guard.require(Act.ADMINISTER);
        } else if (!guard.isTrusted()) {
            guard.require(Act.MAINTAIN, scope(job));
        }
        return job;
    }

    /** A pipeline's error may quote a row of any table. */
    private static boolean isRefresh(JobBoard.Entry job) {
        return job.status().operation().equals(JobJson.REFRESH);
    }

    /** The rules of a table that has taken the name since do not count. */
    private Scope scope(JobBoard.Entry job) {
        TableIdentifier name = Identifiers.table(job.status().table());
        Scope scope = scopes.apply(name);
        TableMetadata table = scope.table();
        return table != null && Ownership.key(table).equals(job.tableKey())
                ? scope
                : Scope.named(Securable.Kind.TABLE, name);
    }

    @Override
    public void startWorkers() {
        guard.require(Act.ADMINISTER);
        queue.startWorkers();
    }

    @Override
    public String toString() {
        return queue.toString();
    }
}
