package dev.lakehouse.core.lake;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Filter;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Job;
import dev.lakehouse.MaintenancePolicy;
import dev.lakehouse.MaintenanceResult;
import dev.lakehouse.MaintenanceResult.Compacted;
import dev.lakehouse.MaintenanceResult.Copied;
import dev.lakehouse.MaintenanceResult.Erased;
import dev.lakehouse.MaintenanceResult.Expired;
import dev.lakehouse.MaintenanceResult.FilesAdded;
import dev.lakehouse.MaintenanceResult.FilesRemoved;
import dev.lakehouse.MaintenanceResult.FilesRewritten;
import dev.lakehouse.MaintenanceResult.RowsDeleted;
import dev.lakehouse.MaintenanceResult.Statistics;
import dev.lakehouse.MaintenanceResult.Verified;
import dev.lakehouse.MaintenanceTask;
import dev.lakehouse.Securable;
import dev.lakehouse.TableHealth;
import dev.lakehouse.TableMaintenance;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.jobs.GuardedJobs;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.maintenance.adopt.AddFiles;
import dev.lakehouse.core.maintenance.cleanup.ExpireSnapshots;
import dev.lakehouse.core.maintenance.cleanup.Purge;
import dev.lakehouse.core.maintenance.cleanup.RemoveOrphans;
import dev.lakehouse.core.maintenance.cleanup.Verify;
import dev.lakehouse.core.maintenance.copy.CopyTable;
import dev.lakehouse.core.maintenance.policy.Health;
import dev.lakehouse.core.maintenance.policy.Policies;
import dev.lakehouse.core.maintenance.retention.Erase;
import dev.lakehouse.core.maintenance.retention.Retain;
import dev.lakehouse.core.maintenance.rewrite.Compact;
import dev.lakehouse.core.maintenance.rewrite.RewriteDeletes;
import dev.lakehouse.core.maintenance.rewrite.RewriteManifests;
import dev.lakehouse.core.maintenance.statistics.ComputePartitionStatistics;
import dev.lakehouse.core.maintenance.statistics.ComputeStatistics;
import dev.lakehouse.core.storage.LocalPaths;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The {@link TableMaintenance} of this library. It only describes operations, and delegates. */
final class EmbeddedMaintenance implements TableMaintenance {
    private final Parts parts;
    private final TableIdentifier name;

    EmbeddedMaintenance(Parts parts, TableIdentifier name) {
        this.parts = parts;
        this.name = name;
    }

    private <T> T reading(String verb, Function<Subject, T> work) {
        return parts.call(verb + " " + name, () -> work.apply(parts.subject(name)));
    }

    private Subject opened(Act act, Subject subject) {
        return subject.at(parts.guard().open(act, subject.table()));
    }

    private <T> T writing(String verb, Function<Subject, T> work) {
        parts.checkWritable();
        return reading(verb, work);
    }

    @Override
    public TableHealth health() {
        return reading("measure", subject -> Health.of(opened(Act.INSPECT, subject)));
    }

    @Override
    public MaintenanceTask<Verified> verify() {
        return new Task<>(new Verify()) {
            @Override
            public Verified run() {
                return reading("verify", subject -> operation.run(checked(subject)));
            }
        };
    }

    @Override
    public Compaction compact() {
        return new CompactionTask(Compact.DEFAULT);
    }

    @Override
    public Expiry expireSnapshots() {
        return new ExpiryTask(new ExpireSnapshots(null, null, null, List.of()));
    }

    @Override
    public OrphanRemoval removeOrphans() {
        return new OrphanTask(RemoveOrphans.DEFAULT);
    }

    @Override
    public MaintenanceTask<FilesRewritten> rewriteManifests() {
        return new Task<>(new RewriteManifests());
    }

    @Override
    public MaintenanceTask<FilesRewritten> rewriteDeletes() {
        return new Task<>(new RewriteDeletes());
    }

    @Override
    public MaintenanceTask<Statistics> computeStatistics(String... columns) {
        return new Task<>(new ComputeStatistics(List.of(columns)));
    }

    @Override
    public MaintenanceTask<MaintenanceResult.PartitionStatistics> computePartitionStatistics() {
        return new Task<>(new ComputePartitionStatistics());
    }

    @Override
    public Adoption addFiles(String... locations) {
        return new AdoptionTask(new AddFiles(
                Stream.of(locations).map(EmbeddedMaintenance::absolute).toList(), false));
    }

    @Override
    public MaintenanceTask.Deleting<RowsDeleted> retain(String timeColumn, Duration age) {
        return new DeletingTask<>(new Retain(requireNonNull(timeColumn, "timeColumn"), requireNonNull(age, "age")));
    }

    @Override
    public MaintenanceTask.Deleting<Erased> erase(Filter filter) {
        return new DeletingTask<>(new Erase(requireNonNull(filter, "filter")));
    }

    @Override
    public MaintenanceTask<Copied> copyTo(String folder) {
        return new Task<>(new CopyTable(absolute(folder)));
    }

    private static String absolute(String location) {
        if (location.isBlank()) {
            throw new InvalidInputException("A location cannot be empty.");
        }
        return LocalPaths.canonical(LocalPaths.absolute(location));
    }

    @Override
    public MaintenanceTask.Deleting<FilesRemoved> purge() {
        return new DeletingTask<>(new Purge());
    }

    @Override
    public Optional<MaintenancePolicy> policy() {
        return reading(
                "read the policy of",
                subject -> Policies.read(opened(Act.DESCRIBE, subject).metadata()));
    }

    @Override
    public void setPolicy(MaintenancePolicy policy) {
        writePolicy(requireNonNull(policy, "policy"));
    }

    @Override
    public void removePolicy() {
        writePolicy(null);
    }

    private void writePolicy(@Nullable MaintenancePolicy policy) {
        parts.checkWritable();
        if (policy != null && policy.retention() != null) {
            parts.guard().require(Act.COMMIT, Securable.Kind.TABLE, name);
        }
        parts.run("set the policy of " + name, () -> Policies.write(opened(Act.ALTER, parts.subject(name)), policy));
    }

    @Override
    public String toString() {
        return "Maintenance of " + name;
    }

    private class Task<R extends MaintenanceResult, O extends Operation<R>> implements MaintenanceTask<R> {
        final O operation;

        Task(O operation) {
            this.operation = operation;
        }

        @Override
        public R run() {
            return writing("maintain", subject -> parts.maintainer().run(operation, checked(subject)));
        }

        @Override
        public final Job<R> submit() {
            return writing("submit a job on", subject -> parts.guardedJobs().submit(subject, operation));
        }

        final Subject checked(Subject subject) {
            Subject cleared = GuardedJobs.clear(parts.guard(), subject, operation);
            operation.check(cleared);
            return cleared;
        }

        /** Leaves out the options, among which a filter may name a person. */
        @Override
        public final String toString() {
            return operation.getClass().getSimpleName() + " on " + name + ", which awaits run() or submit()";
        }
    }

    private class DeletingTask<R extends MaintenanceResult, O extends Operation.Deleting<R>> extends Task<R, O>
            implements MaintenanceTask.Deleting<R> {
        DeletingTask(O operation) {
            super(operation);
        }

        @Override
        public final R dryRun() {
            return reading("look at", subject -> parts.maintainer().dryRun(operation, checked(subject)));
        }
    }

    private final class CompactionTask extends Task<Compacted, Compact> implements Compaction {
        CompactionTask(Compact operation) {
            super(operation);
        }

        @Override
        public Compaction where(Filter filter) {
            return new CompactionTask(operation.where(requireNonNull(filter, "filter")));
        }

        @Override
        public Compaction sortBy(String... terms) {
            return new CompactionTask(operation.sortedBy(List.of(terms)));
        }

        @Override
        public Compaction zOrderBy(String... columns) {
            return new CompactionTask(operation.zOrderedBy(List.of(columns)));
        }

        @Override
        public Compaction targetFileSize(long bytes) {
            return new CompactionTask(operation.toSize(bytes));
        }

        @Override
        public Compaction partialProgress() {
            return new CompactionTask(operation.inSteps());
        }

        @Override
        public Compaction onlyIfWorthwhile() {
            return new CompactionTask(operation.worthwhile());
        }
    }

    private final class ExpiryTask extends DeletingTask<Expired, ExpireSnapshots> implements Expiry {
        ExpiryTask(ExpireSnapshots operation) {
            super(operation);
        }

        @Override
        public Expiry olderThan(Duration age) {
            return new ExpiryTask(
                    new ExpireSnapshots(requireNonNull(age, "age"), null, operation.keepLast(), operation.ids()));
        }

        @Override
        public Expiry olderThan(Instant time) {
            return new ExpiryTask(
                    new ExpireSnapshots(null, requireNonNull(time, "time"), operation.keepLast(), operation.ids()));
        }

        @Override
        public Expiry keepLast(int snapshots) {
            return new ExpiryTask(new ExpireSnapshots(operation.age(), operation.before(), snapshots, operation.ids()));
        }

        @Override
        public Expiry snapshots(long... ids) {
            if (ids.length == 0) {
                throw new InvalidInputException("snapshots(...) needs at least one id.");
            }
            return new ExpiryTask(new ExpireSnapshots(
                    operation.age(),
                    operation.before(),
                    operation.keepLast(),
                    LongStream.of(ids).boxed().toList()));
        }
    }

    private final class OrphanTask extends DeletingTask<FilesRemoved, RemoveOrphans> implements OrphanRemoval {
        OrphanTask(RemoveOrphans operation) {
            super(operation);
        }

        @Override
        public OrphanRemoval olderThan(Duration age) {
            return new OrphanTask(new RemoveOrphans(requireNonNull(age, "age"), operation.allowRecent()));
        }

        @Override
        public OrphanRemoval allowRecent() {
            return new OrphanTask(new RemoveOrphans(operation.age(), true));
        }
    }

    private final class AdoptionTask extends Task<FilesAdded, AddFiles> implements Adoption {
        AdoptionTask(AddFiles operation) {
            super(operation);
        }

        @Override
        public Adoption evenIfAddedBefore() {
            return new AdoptionTask(new AddFiles(operation.locations(), true));
        }
    }
}
