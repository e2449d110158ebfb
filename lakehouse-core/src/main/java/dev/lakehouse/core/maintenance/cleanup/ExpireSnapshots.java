package dev.lakehouse.core.maintenance.cleanup;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.MaintenancePolicy;
import dev.lakehouse.MaintenanceResult.Expired;
import dev.lakehouse.MaintenanceResult.FilesRemoved;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.core.commit.Revision;
import dev.lakehouse.core.commit.StaleRead;
import dev.lakehouse.core.commit.Timeline;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * Forgets snapshots, and deletes the files that no other has. Iceberg's rules choose the snapshots.
 *
 * @param ids if there are any, the only snapshots to expire
 */
public record ExpireSnapshots(
        @Nullable Duration age,
        @Nullable Instant before,
        @Nullable Integer keepLast,
        List<Long> ids) implements Operation.Deleting<Expired> {
    public ExpireSnapshots {
        if (age != null && age.isNegative()) {
            throw new InvalidInputException("The age of snapshots to expire is " + age + ", and cannot be negative.");
        } else if (keepLast != null && keepLast < 1) {
            throw new InvalidInputException("At least one snapshot has to be kept, not " + keepLast + ".");
        } else if (!ids.isEmpty() && (age != null || before != null || keepLast != null)) {
            throw new InvalidInputException(
                    "Snapshots expire either by their ids, or by olderThan(...) and keepLast(...).");
        }
    }

    /** Follows a policy, or the table's own properties where those keep more. */
    public static Optional<ExpireSnapshots> by(MaintenancePolicy policy, TableMetadata table) {
        Duration least = Duration.ofMillis(table.propertyAsLong(TableProperties.MAX_SNAPSHOT_AGE_MS, 0));
        int kept = Math.max(policy.snapshotsKept(), table.propertyAsInt(TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1));
        return Optional.ofNullable(policy.snapshotAge())
                .map(age -> new ExpireSnapshots(Collections.max(List.of(age, least)), null, kept, List.of()));
    }

    @Override
    public void check(Subject subject) {
        Territory.check(subject);
        ids.stream()
                .filter(id -> subject.metadata().snapshot(id) == null)
                .findFirst()
                .ifPresent(id -> {
                    throw new NotFoundException("Table " + subject.table().name() + " has no snapshot " + id + ".");
                });
    }

    @Override
    public Expired run(Subject subject) {
        return run(subject, false, null);
    }

    @Override
    public Expired dryRun(Subject subject) {
        return run(subject, true, null);
    }

    public Expired run(Subject subject, boolean dryRun, @Nullable Sweeper sweeper) {
        return dryRun
                ? expire(subject, true, sweeper)
                : subject.redoing("expire the snapshots of", latest -> expire(latest, false, sweeper));
    }

    /** Returns how many snapshots would go, from the metadata alone. */
    public int count(Subject subject) {
        return subject.metadata().snapshots().size()
                - outcome(subject).snapshots().size();
    }

    /** Returns the table as it would be after the expiry. */
    private TableMetadata outcome(Subject subject) {
        TableMetadata table = subject.metadata();
        if (!ids.isEmpty()) {
            table.refs().forEach((name, ref) -> {
                if (ids.contains(ref.snapshotId())) {
                    throw new InvalidInputException(
                            "Snapshot " + ref.snapshotId() + " cannot expire, because '" + name + "' points to it.");
                }
            });
            return TableMetadata.buildFrom(table)
                    .removeSnapshots(ids.stream()
                            .filter(id -> table.snapshot(id) != null)
                            .collect(Collectors.toSet()))
                    .build();
        }
        Timeline time = subject.tables().timeline();
        long lag = time.lag();
        Table draft = subject.table().at(Timeline.delayed(table, lag)).draft();
        org.apache.iceberg.ExpireSnapshots expiry =
                draft.expireSnapshots().cleanupLevel(org.apache.iceberg.ExpireSnapshots.CleanupLevel.NONE);
        if (age != null) {
            // An age of zero takes in what was committed within this millisecond.
            expiry.expireOlderThan(time.clock().millis() + lag - TimeUnit.MILLISECONDS.convert(age) + 1);
        } else if (before != null) {
            expiry.expireOlderThan(TimeUnit.MILLISECONDS.convert(
                    Duration.between(Instant.EPOCH, before).plusMillis(lag)));
        }
        if (keepLast != null) {
            expiry.retainLast(keepLast);
        }
        expiry.commit();
        return ((HasTableOperations) draft).operations().current();
    }

    private Expired expire(Subject subject, boolean dryRun, @Nullable Sweeper sweeper) {
        Territory.check(subject);
        TableMetadata table = subject.metadata();
        TableMetadata planned = outcome(subject);
        List<Snapshot> expired = table.snapshots().stream()
                .filter(snapshot -> planned.snapshot(snapshot.snapshotId()) == null)
                .toList();
        List<String> refs = table.refs().keySet().stream()
                .filter(ref -> planned.ref(ref) == null)
                .sorted()
                .toList();
        if (expired.isEmpty() && refs.isEmpty()) {
            return new Expired(0, refs, new FilesRemoved(0, 0, List.of(), 0));
        }
        Territory territory = new Territory(subject, false);
        Inventory needed = new Inventory(subject, sweeper).add(planned, planned.snapshots());
        Inventory beyond = needed.beyond(table, expired);
        Map<String, Inventory.StoredFile> unused = beyond.files();
        if (!dryRun) {
            if (sweeper != null
                    && territory.mayHandOver(needed)
                    && territory.mayHandOver(beyond)
                    && refs.isEmpty()
                    && handOver(expired, unused, territory, subject, sweeper)) {
                territory.recount();
            } else {
                subject.table()
                        .revise(
                                "expire the snapshots of " + subject.table().name(),
                                revision -> forget(expired, refs, subject.at(revision.version()), revision));
            }
            // A snapshot that was committed meanwhile may have been picked from one of those that went.
            TableMetadata latest = subject.latest().metadata();
            needed.add(latest, latest.snapshots());
        }
        unused.keySet().removeIf(needed.files()::containsKey);
        territory.spare(needed.files().keySet());
        return new Expired(expired.size(), refs, territory.remove(unused, dryRun));
    }

    /** Has a sweeper expire exactly these snapshots, and tells whether it did. */
    private boolean handOver(
            List<Snapshot> expired,
            Map<String, Inventory.StoredFile> unused,
            Territory territory,
            Subject subject,
            Sweeper sweeper) {
        territory.measure(unused);
        List<Long> chosen = expired.stream().map(Snapshot::snapshotId).toList();
        return sweeper.expire(subject, chosen, (before, after) -> {
            TableMetadata now = outcome(subject.at(subject.table().at(before)));
            return chosen.stream()
                            .allMatch(id -> before.snapshot(id) != null
                                    && now.snapshot(id) == null
                                    && after.snapshot(id) == null)
                    && after.snapshots().size() + chosen.size()
                            == before.snapshots().size()
                    && after.refs().equals(before.refs());
        });
    }

    /** A rollback or a new tag may have made a snapshot wanted again. */
    private void forget(List<Snapshot> expired, List<String> refs, Subject latest, Revision revision) {
        TableMetadata now = outcome(latest);
        if (expired.stream().anyMatch(snapshot -> now.snapshot(snapshot.snapshotId()) != null)
                || refs.stream().anyMatch(ref -> now.ref(ref) != null)) {
            throw StaleRead.conflict();
        }
        Set<Long> present = expired.stream()
                .map(Snapshot::snapshotId)
                .filter(id -> latest.metadata().snapshot(id) != null)
                .collect(Collectors.toSet());
        revision.update(next -> {
            refs.forEach(next::removeRef);
            next.removeSnapshots(present);
        });
    }
}
