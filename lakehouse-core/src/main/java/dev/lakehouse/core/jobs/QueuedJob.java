package dev.lakehouse.core.jobs;

import dev.lakehouse.CancelledException;
import dev.lakehouse.Job;
import dev.lakehouse.JobStatus;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.MaintenanceResult;
import dev.lakehouse.UnsupportedFeatureException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** The {@link Job} of this library. It holds only an id. */
final class QueuedJob<R extends MaintenanceResult> implements Job<R> {
    private static final long MAX_PAUSE_MILLIS = 200;

    private final GuardedJobs jobs;
    private final long id;

    QueuedJob(GuardedJobs jobs, long id) {
        this.jobs = jobs;
        this.id = id;
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public JobStatus status() {
        return jobs.queue().status(jobs.entry(id));
    }

    @Override
    public R await() {
        return await(ChronoUnit.FOREVER.getDuration()).orElseThrow();
    }

    @Override
    public Optional<R> await(Duration limit) {
        long start = System.nanoTime();
        for (JobStatus job = status(); ; job = status()) {
            if (job.state().hasEnded()) {
                return Optional.of(outcome(job));
            }
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (waited.compareTo(limit) >= 0) {
                return Optional.empty();
            }
            jobs.queue().startAnyWorkers();
            try {
                // Looking after a tenth of the time so far adds at most a tenth to the wait.
                Thread.sleep(Math.min(MAX_PAUSE_MILLIS, 1 + waited.toMillis() / 10));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancelledException("The wait for job " + id + " was interrupted. The job goes on.", e);
            }
        }
    }

    @SuppressWarnings("unchecked") // An operation's name settles the class of its result.
    private R outcome(JobStatus job) {
        String name = "Job " + id + ", " + job.operation() + " on " + job.table() + ",";
        if (job.state() == JobStatus.State.CANCELLED) {
            throw new CancelledException(name + " was cancelled.");
        } else if (job.state() == JobStatus.State.FAILED) {
            throw new LakehouseException(name + " failed on attempt " + job.attempts() + ": " + job.error());
        } else if (job.result() == null) {
            throw new UnsupportedFeatureException(
                    name + " has succeeded, but only a newer release can read its result.");
        }
        return (R) job.result();
    }

    @Override
    public boolean cancel() {
        return jobs.queue().cancel(jobs.entry(id).status().id());
    }

    @Override
    public String toString() {
        return "Job " + id;
    }
}
