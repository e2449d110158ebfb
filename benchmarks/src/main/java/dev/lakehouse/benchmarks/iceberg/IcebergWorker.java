package dev.lakehouse.benchmarks.iceberg;

import dev.lakehouse.benchmarks.data.Dataset;
import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.Operation;
import dev.lakehouse.benchmarks.trial.Timing;
import dev.lakehouse.benchmarks.trial.Trial;
import java.nio.file.Path;

/** Does the job in the folder that its one argument names. */
public final class IcebergWorker {
    private IcebergWorker() {}

    public static void main(String[] args) throws Exception {
        Job job = Job.in(Path.of(args[0]));
        if (job.operation().kind() == Operation.Kind.REQUESTS) {
            ReferenceServer.time(job);
            return;
        }
        Trial trial = switch (job.operation()) {
            case LOAD -> job.dataset() == Dataset.SMALL_FILES ? new IcebergCommits(job) : new IcebergAppend(job);
            case APPEND_RECORDS -> new IcebergAppend(job);
            case STREAM -> new IcebergStream(job);
            case COMMIT, COMMIT_CONTENDED -> new IcebergCommits(job);
            case SCAN_RECORDS ->
                IcebergReads.records(IcebergTables.open(job.table().location()));
            default -> throw job.unsupported();
        };
        Timing.runAndSave(job, trial);
    }
}
