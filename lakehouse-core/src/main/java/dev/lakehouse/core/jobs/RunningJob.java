package dev.lakehouse.core.jobs;

import dev.lakehouse.AlreadyExistsException;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeEvent;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.MaintenanceResult;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.maintenance.cleanup.Purge;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.metastore.JobBoard;
import dev.lakehouse.core.metastore.JobTable;
import dev.lakehouse.core.metastore.Ownership;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.slf4j.LoggerFactory;

/** One attempt at a job, on a thread of its own. */
final class RunningJob {
    private static final Duration MAX_RETRY_PAUSE = Duration.ofHours(1);
    private static final int MAX_DOUBLINGS = 30;

    private final JobQueue.Parts queue;
    private final JobTable table;
    private final JobTable.Claim claim;
    private final Thread thread;
    private long renewedAt = System.nanoTime();
    private boolean stopped;
    private boolean working = true;

    RunningJob(JobQueue.Parts queue, JobTable table, JobTable.Claim claim, Runnable onEnd) {
        this.table = table;
        this.queue = queue;
        this.claim = claim;
        this.thread = new Thread(
                () -> {
                    try {
                        long start = System.nanoTime();
                        attempt();
                        tell(Duration.ofNanos(System.nanoTime() - start));
                    } catch (RuntimeException e) {
                        LoggerFactory.getLogger(RunningJob.class)
                                .warn(
                                        "Could not record how job {} ended. It runs again when its lease is over",
                                        claim.id(),
                                        e);
                    } finally {
                        onEnd.run();
                    }
                },
                "lakehouse-job-" + claim.id());
        thread.setDaemon(true);
    }

    Thread thread() {
        return thread;
    }

    private void attempt() {
        MaintenanceResult result;
        try {
            result = work();
        } catch (RuntimeException | Error e) {
            settle(e, finishWork());
            return;
        }
        finishWork();
        table.succeed(claim, queue.json().write(result));
    }

    private void tell(Duration took) {
        queue.events()
                .tell(() -> new LakeEvent.JobRan(
                        queue.json().status(table.find(claim.id()).orElseThrow()), took));
    }

    private MaintenanceResult work() {
        JobBoard.Request request = claim.request();
        if (request.operation().equals(JobJson.REFRESH)) {
            return queue.pipelines().apply(queue.json().pipeline(request));
        }
        Subject subject = queue.subjects().apply(Identifiers.table(request.table()));
        if (!List.of(Ownership.key(subject.metadata()), subject.metadata().location())
                .contains(request.tableKey())) {
            throw new NotFoundException("The table that was " + request.table()
                    + " when the job was submitted has been dropped or renamed.");
        }
        return Failures.translating("run " + request.operation() + " on " + request.table(), () -> {
            Operation<?> operation = queue.json().operation(request);
            Subject confined = subject.confined(operation.locations());
            operation.check(confined);
            return queue.maintainer().run(operation, confined);
        });
    }

    private void settle(Throwable failure, boolean wasStopped) {
        String error = failure instanceof LakehouseException ? Failures.describe(failure) : failure.toString();
        boolean unrepeatable = Purge.failedAfterDrop(failure);
        boolean hopeless = unrepeatable
                || failure instanceof InvalidInputException
                || failure instanceof NotFoundException
                || failure instanceof AlreadyExistsException
                || failure instanceof UnsupportedFeatureException;
        if (wasStopped && !unrepeatable) {
            table.release(claim);
        } else if (hopeless || claim.attempt() >= queue.timing().attempts()) {
            LoggerFactory.getLogger(RunningJob.class)
                    .warn(
                            "Job {}, {} on {}, has failed",
                            claim.id(),
                            claim.request().operation(),
                            claim.request().table(),
                            failure);
            table.fail(claim, error);
        } else {
            Duration first = queue.timing().retryPause();
            Duration doubled = Collections.min(List.of(first, MAX_RETRY_PAUSE))
                    .multipliedBy(1L << Math.min(claim.attempt() - 1, MAX_DOUBLINGS));
            table.retry(
                    claim, error, Collections.max(List.of(first, Collections.min(List.of(doubled, MAX_RETRY_PAUSE)))));
        }
    }

    /** Returns whether the work had been told to stop. No interrupt reaches the thread after this. */
    private synchronized boolean finishWork() {
        working = false;
        Thread.interrupted();
        return stopped;
    }

    synchronized boolean isWorking() {
        return working;
    }

    synchronized void stop() {
        if (working) {
            stopped = true;
            thread.interrupt();
        }
    }

    /** Extends the lease. The work stops if the job is no longer wanted, or before another worker could take it over. */
    void renew() {
        long asked = System.nanoTime();
        try {
            if (table.renew(claim, queue.timing().lease())) {
                renewedAt = asked;
            } else {
                stop();
            }
        } catch (RuntimeException unreachable) {
            if (Duration.ofNanos(System.nanoTime() - renewedAt)
                            .compareTo(queue.timing().lease().dividedBy(2))
                    > 0) {
                stop();
            }
        }
    }
}
