package dev.lakehouse.core.jobs;

import dev.lakehouse.MaintenancePolicy;
import dev.lakehouse.core.commit.Directory;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.maintenance.policy.Policies;
import dev.lakehouse.core.metastore.JobBoard;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.catalog.TableIdentifier;
import org.slf4j.LoggerFactory;

/** Looks at every table, and queues what its policy asks for. Any number of processes may do so: the queue takes no job twice. */
final class AutomaticMaintenance implements Runnable {
    /** After a job has failed for good, so many checks pass before its like is queued again. */
    private static final int CHECKS_AFTER_FAILURE = 60;

    private final JobQueue.Parts queue;
    private final Directory directory;
    private final MaintenancePolicy policy;
    private final Runnable onQueued;

    /** For each table, the metadata file in which nothing was found to rewrite. */
    private final Map<TableIdentifier, String> sound = new HashMap<>();

    AutomaticMaintenance(JobQueue.Parts queue, Directory directory, MaintenancePolicy policy, Runnable onQueued) {
        this.queue = queue;
        this.directory = directory;
        this.policy = policy;
        this.onQueued = onQueued;
    }

    @Override
    public void run() {
        Instant start = queue.board().now();
        List<TableIdentifier> tables = directory.tables();
        sound.keySet().retainAll(Set.copyOf(tables));
        for (TableIdentifier name : tables) {
            try {
                check(name, queue.subjects().apply(name), start);
            } catch (RuntimeException e) {
                Cancellation.check();
                LoggerFactory.getLogger(AutomaticMaintenance.class)
                        .warn("Could not find out what maintenance {} needs", name, e);
            }
        }
    }

    private void check(TableIdentifier name, Subject subject, Instant lookedAt) {
        // A registered table is left alone. It is not noted as sound, since taking ownership makes no new version.
        if (!directory.owns(subject.metadata())) {
            return;
        }
        String version = subject.metadata().metadataFileLocation();
        List<Policies.Due> due = Policies.due(subject, policy, !version.equals(sound.get(name)));
        if (due.stream().noneMatch(work -> work.interval().isZero())) {
            sound.put(name, version);
        }
        for (Policies.Due work : due) {
            JobBoard.Recent recent = new JobBoard.Recent(
                    lookedAt, work.interval(), queue.timing().checkInterval().multipliedBy(CHECKS_AFTER_FAILURE));
            if (queue.board()
                    .submitUnless(recent, queue.json().request(subject.table(), work.operation()))
                    .isPresent()) {
                onQueued.run();
            }
        }
    }
}
