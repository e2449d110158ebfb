package dev.lakehouse.core.jobs;

import dev.lakehouse.core.flow.Routine;
import dev.lakehouse.core.metastore.JobTable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** This process's workers: one thread claims jobs and keeps their leases, and each job gets another. */
final class Dispatcher implements AutoCloseable {
    private static final Duration MAX_TICK = Duration.ofSeconds(1);
    private static final int TICKS_PER_LEASE = 6;

    private final JobQueue.Parts queue;
    private final JobTable table;
    private final int workers;
    private final List<RunningJob> jobs = new CopyOnWriteArrayList<>();
    private final Routine routine;

    Dispatcher(JobQueue.Parts queue, JobTable table, int workers) {
        this.table = table;
        this.queue = queue;
        this.workers = workers;
        this.routine = new Routine(
                "lakehouse-jobs",
                Collections.min(List.of(MAX_TICK, queue.timing().lease().dividedBy(TICKS_PER_LEASE))),
                this::tick);
        routine.start();
    }

    void wake() {
        routine.wake();
    }

    private void tick() {
        jobs.removeIf(job -> !job.thread().isAlive());
        jobs.stream().filter(RunningJob::isWorking).forEach(RunningJob::renew);
        while (jobs.stream().filter(RunningJob::isWorking).count() < workers
                && !Thread.currentThread().isInterrupted()) {
            Optional<JobTable.Claim> claim = table.claim(workers, queue.timing());
            if (claim.isEmpty()) {
                return;
            }
            RunningJob job = new RunningJob(queue, table, claim.get(), this::wake);
            jobs.add(job);
            job.thread().start();
        }
    }

    /** Stops the running jobs, which go back into the queue. */
    @Override
    public void close() {
        routine.close();
        jobs.forEach(RunningJob::stop);
        jobs.forEach(job -> Routine.join(job.thread()));
    }
}
