package dev.lakehouse.benchmarks.trial;

import dev.lakehouse.benchmarks.data.Checksum;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Warms a trial up, times it and then checks it. */
public final class Timing {
    private Timing() {}

    /** Times a trial that works in this JVM, and saves the result in the job's folder. */
    public static void runAndSave(Job job, Trial trial) throws Exception {
        run(job, trial, Optional.of(HeapWatch.start())).save(job.folder());
    }

    /** Times a trial that works in other processes. */
    public static Result run(Job job, Trial trial) throws Exception {
        return run(job, trial, Optional.empty());
    }

    private static Result run(Job job, Trial trial, Optional<HeapWatch> watch) throws Exception {
        warmUp(job, trial);
        List<Double> seconds = new ArrayList<>();
        long rows = 0;
        for (int repetition = 0; repetition < job.repetitions(); repetition++) {
            trial.prepare();
            job.mark(Bucket.START);
            long start = System.nanoTime();
            rows += trial.run(repetition);
            seconds.add(trial.score((System.nanoTime() - start) / 1e9));
            job.mark(Bucket.STOP);
        }
        Optional<HeapUse> heap = watch.map(HeapWatch::soFar);
        var checksum = new Checksum();
        for (int repetition = 0; repetition < job.checkedRepetitions(); repetition++) {
            trial.check(repetition, checksum);
        }
        return new Result(seconds, rows, checksum.toString(), trial.written(), heap, trial.p99());
    }

    /** Numbers its repetitions after the timed ones, so that those ask nothing that was asked before. */
    private static void warmUp(Job job, Trial trial) throws Exception {
        long start = System.nanoTime();
        for (int repetition = job.repetitions();
                System.nanoTime() - start < job.warmUp().toNanos();
                repetition++) {
            trial.prepare();
            trial.run(repetition);
        }
    }
}
