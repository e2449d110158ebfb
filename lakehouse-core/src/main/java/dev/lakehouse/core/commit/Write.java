package dev.lakehouse.core.commit;

import dev.lakehouse.Commit;
import dev.lakehouse.CommitConflictException;
import dev.lakehouse.CommitUnknownException;
import dev.lakehouse.LakehouseException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A write whose files are ready to be committed.
 *
 * @param given files that do not depend on what the table holds, and so outlive an attempt that has to be redone
 * @param derived files that do
 * @param removals gives the files that it removes from a version, or nothing if what it read has changed there
 * @param snapshotId the id that its snapshot gets, unless it joins another's
 */
public record Write(
        WriteOptions options,
        Kind kind,
        NewFiles given,
        NewFiles derived,
        Function<TableMetadata, Optional<List<ContentFile<?>>>> removals,
        Counts counts,
        long snapshotId) {

    /** Only an append makes a snapshot when it was given no rows. */
    public enum Kind {
        APPEND,
        CHANGE,
        PARTITION_OVERWRITE
    }

    /** The rows that a write affects. */
    public record Counts(long inserted, long updated, long deleted) {}

    public Write(
            WriteOptions options,
            Kind kind,
            NewFiles given,
            NewFiles derived,
            Function<TableMetadata, Optional<List<ContentFile<?>>>> removals,
            Counts counts) {
        this(
                options,
                kind,
                given,
                derived,
                removals,
                counts,
                ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE));
    }

    public static Write append(WriteOptions options, NewFiles files) {
        return new Write(
                options,
                Kind.APPEND,
                files,
                new NewFiles(files.schema(), List.of(), files.syncs()),
                table -> Optional.of(List.of()),
                new Counts(files.rowCount(), 0, 0));
    }

    /** Commits one write, or several appends to one branch, in one snapshot. Returns an answer for each. */
    static List<Commit> applyAll(List<Write> writes, Draft draft) {
        Map<String, String> properties = new HashMap<>(draft.current().properties());
        Map<String, String> recorded = new HashMap<>();
        Map<String, String> summary = new HashMap<>();
        Set<Write> fresh = Collections.newSetFromMap(new IdentityHashMap<>());
        List<ContentFile<?>> added = new ArrayList<>();
        List<ContentFile<?>> removed = new ArrayList<>();
        for (Write write : writes) {
            if (!write.options.isCommitted(properties)) {
                removed.addAll(write.begin(draft));
                write.files().forEach(added::add);
                fresh.add(write);
                for (Mark mark : write.options.marks()) {
                    recorded.putAll(mark.record(properties));
                    properties.putAll(recorded);
                    summary.putAll(mark.summary());
                }
            }
        }
        summary.putAll(Screened.summaryOf(fresh.stream().flatMap(Write::screened)));
        writes.stream()
                .filter(fresh::contains)
                .findFirst()
                .ifPresent(first -> first.addSnapshot(added, removed, summary, draft));
        if (!recorded.isEmpty()) {
            draft.update(next -> next.setProperties(recorded));
        }
        return writes.stream()
                .map(write ->
                        fresh.contains(write) ? write.answer(draft.current()) : replay(draft.current(), write.options))
                .toList();
    }

    /** Checks that the write still suits the table, and returns the files that it removes. */
    private List<ContentFile<?>> begin(Draft draft) {
        List<ContentFile<?>> removed = removals.apply(draft.current()).orElseThrow(StaleRead::conflict);
        options.addNewColumns(draft);
        for (NewFiles some : List.of(given, derived)) {
            some.checkSuits(draft.current().schema(), options.newColumns() != null);
            draft.syncs().include(some.syncs());
        }
        files().forEach(file -> checkPartition(file, draft.current()));
        return removed;
    }

    private static void checkPartition(ContentFile<?> file, TableMetadata table) {
        Class<?>[] types = table.spec(file.specId()).javaClasses();
        for (int position = 0; position < types.length; position++) {
            Object value = file.partition().get(position, Object.class);
            if (value instanceof Number && !types[position].isInstance(value)) {
                throw new CommitConflictException(
                        "Another writer changed the type of a partition column while rows were being written. Nothing was committed. Run it again.");
            }
        }
    }

    private void addSnapshot(
            List<ContentFile<?>> added, List<ContentFile<?>> removed, Map<String, String> summary, Draft draft) {
        FileChanges changes = new FileChanges(
                added,
                removed,
                kind == Kind.PARTITION_OVERWRITE && derived.files().isEmpty());
        if (kind == Kind.APPEND || !changes.isEmpty() || !summary.isEmpty()) {
            draft.reserveSnapshotId(snapshotId);
            changes.commit(draft, options.branch(), summary);
        }
    }

    private Stream<Screened> screened() {
        return Stream.of(given.screened(), derived.screened());
    }

    /** Returns the appends to other tables that are committed with this write. */
    List<Screened.Aside> asides() {
        return screened().flatMap(found -> found.asides().stream()).toList();
    }

    private Stream<ContentFile<?>> files() {
        return Stream.concat(given.files().stream(), derived.files().stream());
    }

    static Commit replay(TableMetadata table, WriteOptions options) {
        // A branch may be gone by the time that a write to it is replayed.
        return answer(
                table.ref(options.branch()) == null ? null : options.head(table),
                table,
                new Counts(0, 0, 0),
                List.of(),
                true);
    }

    private Commit answer(TableMetadata table) {
        return answer(options.head(table), table, counts, files().toList(), false);
    }

    /** Describes a write that has left a branch at a snapshot, or without one. */
    public static Commit answer(
            @Nullable Snapshot snapshot,
            TableMetadata table,
            Counts rows,
            List<ContentFile<?>> added,
            boolean replayed) {
        // Deletion vectors share a file.
        Map<String, Long> fileBytes = added.stream()
                .collect(Collectors.toMap(ContentFile::location, ContentFile::fileSizeInBytes, Math::max));
        return new Commit(
                snapshot == null ? -1 : snapshot.snapshotId(),
                Instant.ofEpochMilli(snapshot == null ? table.lastUpdatedMillis() : snapshot.timestampMillis()),
                rows.inserted(),
                rows.updated(),
                rows.deleted(),
                fileBytes.size(),
                fileBytes.values().stream().mapToLong(Long::longValue).sum(),
                replayed);
    }

    /** Commits through something, and deletes the files if it is certain that they were not added. */
    Commit commit(Function<Write, Commit> through) {
        try {
            given.syncs().syncFolders();
            derived.syncs().syncFolders();
            Commit commit = through.apply(this);
            if (commit.replayed()) {
                deleteFiles();
            }
            return commit;
        } catch (LakehouseException e) {
            if (StaleRead.isCauseOf(e)) {
                derived.delete();
            } else if (!(e instanceof CommitUnknownException)) {
                deleteFiles();
            }
            throw e;
        }
    }

    void deleteFiles() {
        given.delete();
        derived.delete();
    }
}
