package dev.lakehouse.core.maintenance.cleanup;

import dev.lakehouse.StorageException;
import dev.lakehouse.core.commit.AdoptionLog;
import dev.lakehouse.core.commit.MetadataFiles;
import dev.lakehouse.core.commit.SnapshotFiles;
import dev.lakehouse.core.maintenance.ManifestEntry;
import dev.lakehouse.core.maintenance.Subject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The files that some snapshots refer to, by canonical location. Each manifest is read once. */
public final class Inventory {
    public static final long UNKNOWN_LENGTH = -1;

    private final Subject subject;
    private final @Nullable Sweeper sweeper;
    private final Consumer<StorageException> onUnreadable;
    private final Map<String, StoredFile> files = new ConcurrentHashMap<>();
    private volatile boolean plain = true;

    /** A file as the metadata spells and describes it. */
    public record StoredFile(String location, long length) {}

    /** An unreadable manifest or list of manifests stops the work, since what it refers to would look unused. */
    public Inventory(Subject subject) {
        this(subject, null);
    }

    Inventory(Subject subject, @Nullable Sweeper sweeper) {
        this(subject, sweeper, failure -> {
            throw failure;
        });
    }

    Inventory(Subject subject, @Nullable Sweeper sweeper, Consumer<StorageException> onUnreadable) {
        this.subject = subject;
        this.sweeper = sweeper;
        this.onUnreadable = onUnreadable;
    }

    /** Tells whether there is a sweeper, and every file has been spelled in one way, which it cannot misread. */
    boolean isPlain() {
        return sweeper != null && plain;
    }

    public Map<String, StoredFile> files() {
        return files;
    }

    /** Adds everything that a version needs: its snapshots, its own file, and those of its log. */
    Inventory addAll(TableMetadata table) {
        Stream.concat(
                        Stream.of(table.metadataFileLocation(), MetadataFiles.locationFor(table, "version-hint.text")),
                        table.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file))
                .forEach(location -> note(location, UNKNOWN_LENGTH));
        AdoptionLog.location(table).ifPresent(location -> note(location, UNKNOWN_LENGTH));
        return add(table, table.snapshots());
    }

    /** Adds snapshots of a version, with their statistics. */
    public Inventory add(TableMetadata table, List<Snapshot> snapshots) {
        return add(table, snapshots, Map.of());
    }

    /** Returns the files of other snapshots, leaving out some or all of those that are here. */
    Inventory beyond(TableMetadata table, List<Snapshot> snapshots) {
        return new Inventory(subject, sweeper, onUnreadable).add(table, snapshots, files);
    }

    private Inventory add(TableMetadata table, List<Snapshot> snapshots, Map<String, StoredFile> known) {
        Map<String, ManifestFile> manifests = new ConcurrentHashMap<>();
        subject.forEach(
                snapshots,
                snapshot -> guarded(() -> {
                    if (snapshot.manifestListLocation() == null
                            || note(snapshot.manifestListLocation(), UNKNOWN_LENGTH)) {
                        SnapshotFiles.manifestsAfresh(snapshot, subject.io())
                                .forEach(manifest -> manifests.putIfAbsent(manifest.path(), manifest));
                    }
                }));
        read(
                manifests.values().stream()
                        .filter(manifest -> !isAmong(known, manifest.path()))
                        .filter(manifest -> note(manifest.path(), manifest.length()))
                        .toList(),
                snapshots.stream().allMatch(snapshot -> subject.metadata().snapshot(snapshot.snapshotId()) != null));
        Set<Long> ids = snapshots.stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
        table.statisticsFiles().stream()
                .filter(file -> ids.contains(file.snapshotId()))
                .forEach(file -> note(file.path(), file.fileSizeInBytes()));
        table.partitionStatisticsFiles().stream()
                .filter(file -> ids.contains(file.snapshotId()))
                .forEach(file -> note(file.path(), file.fileSizeInBytes()));
        if (isPlain()) {
            files.values().forEach(file -> isAmong(known, file.location()));
        }
        return this;
    }

    private boolean isAmong(Map<String, StoredFile> known, String location) {
        return !isNew(known.get(subject.io().canonical(location)), location);
    }

    /** Also notes a second spelling. */
    private boolean isNew(@Nullable StoredFile known, String location) {
        if (known != null && !known.location().equals(location)) {
            plain = false;
        }
        return known == null;
    }

    private void read(List<ManifestFile> manifests, boolean ofSubject) {
        if (sweeper == null || !ofSubject || manifests.isEmpty() || !sweeper.read(subject, manifests, this::note)) {
            subject.forEach(
                    manifests,
                    manifest -> guarded(() -> ManifestEntry.allOf(manifest, subject.io()).stream()
                            .filter(ManifestEntry::live)
                            .forEach(entry -> note(entry.location(), entry.length()))));
        }
    }

    private void guarded(Runnable read) {
        try {
            read.run();
        } catch (StorageException e) {
            onUnreadable.accept(e);
        }
    }

    /** Returns whether the file is new. */
    private boolean note(String location, long length) {
        if (isPlain() && !Sweeper.isPlain(location, subject)) {
            plain = false;
        }
        return isNew(files.putIfAbsent(subject.io().canonical(location), new StoredFile(location, length)), location);
    }
}
