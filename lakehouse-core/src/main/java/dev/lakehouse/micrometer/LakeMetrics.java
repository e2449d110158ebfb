package dev.lakehouse.micrometer;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.JobStatus;
import dev.lakehouse.LakeEvent;
import dev.lakehouse.LakeListener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;

/**
 * Records a lakehouse's events in Micrometer, as meters whose names start with {@code lakehouse.}.
 *
 * <pre>{@code
 * Lakehouse.builder().local(folder).listener(new LakeMetrics(registry)).build();
 * }</pre>
 */
public final class LakeMetrics implements LakeListener {
    private final MeterRegistry registry;

    /** Records into the given registry. */
    public LakeMetrics(MeterRegistry registry) {
        this.registry = requireNonNull(registry, "registry");
    }

    @Override
    public void onEvent(LakeEvent event) {
        if (event instanceof LakeEvent.Committed commit) {
            registry.timer("lakehouse.commits", "table", commit.table()).record(commit.duration());
            commit.snapshots().forEach(snapshot -> count(commit.table(), snapshot));
        } else if (event instanceof LakeEvent.CommitContended lost) {
            registry.counter("lakehouse.commits.contended", "table", lost.table())
                    .increment();
        } else if (event instanceof LakeEvent.ScanEnded scan) {
            Tags task = Tags.of("task", scan.task());
            registry.timer("lakehouse.scans", task.and("outcome", scan.failed() ? "failed" : "succeeded"))
                    .record(scan.duration());
            registry.counter("lakehouse.read.rows", task).increment((double) scan.rows());
            registry.counter("lakehouse.read.bytes", task).increment((double) scan.bytes());
        } else if (event instanceof LakeEvent.JobRan ran) {
            JobStatus job = ran.job();
            registry.timer(
                            "lakehouse.jobs",
                            "table",
                            job.table(),
                            "operation",
                            job.operation(),
                            "state",
                            job.state().name().toLowerCase(Locale.ROOT))
                    .record(ran.duration());
        }
    }

    private void count(String table, Snapshot snapshot) {
        Tags tags = Tags.of("table", table, "operation", String.valueOf(snapshot.operation()));
        Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
        Map.of(
                        "lakehouse.written.rows",
                        SnapshotSummary.ADDED_RECORDS_PROP,
                        "lakehouse.written.bytes",
                        SnapshotSummary.ADDED_FILE_SIZE_PROP)
                .forEach((meter, key) ->
                        registry.counter(meter, tags).increment(Double.parseDouble(summary.getOrDefault(key, "0"))));
    }
}
