package dev.lakehouse.core.maintenance.rewrite;

import dev.lakehouse.MaintenanceResult.FilesRewritten;
import dev.lakehouse.core.commit.Leftovers;
import dev.lakehouse.core.commit.StaleRead;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.maintenance.ManifestEntry;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.read.FileTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.util.BinPacking;

/** Merges the manifests of the main branch, of data and of deletes, into ones of the target size that are ordered by partition. */
public record RewriteManifests() implements Operation<FilesRewritten> {
    /** The entries of a manifest take about this many times its bytes on the heap. */
    private static final int EXPANSION = 100;

    private record Entry(ContentFile<?> file, long snapshotId) {}

    public static long targetBytes(TableMetadata table) {
        return table.propertyAsLong(
                TableProperties.MANIFEST_TARGET_SIZE_BYTES, TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
    }

    @Override
    public FilesRewritten run(Subject subject) {
        return subject.redoing("rewrite the manifests of", RewriteManifests::rewrite);
    }

    private static FilesRewritten rewrite(Subject subject) {
        List<ManifestFile> removed = new ArrayList<>();
        List<ManifestFile> added = new ArrayList<>();
        List<String> written = new ArrayList<>();
        Leftovers.unlessCommitted(subject.io(), written, () -> {
            for (List<ManifestFile> batch : batches(subject)) {
                removed.addAll(batch);
                added.addAll(Failures.translating(
                        "write a manifest of " + subject.table().name(), () -> merge(batch, subject, written)));
            }
            if (!removed.isEmpty()) {
                subject.table()
                        .revise("rewrite the manifests of " + subject.table().name(), revision -> {
                            if (!Set.copyOf(subject.at(revision.version()).manifests())
                                            .containsAll(removed)
                                    || revision.metadata().formatVersion()
                                            != subject.metadata().formatVersion()) {
                                throw StaleRead.conflict();
                            }
                            revision.replaceManifests(removed, added);
                        });
            }
        });
        // On version 1, Iceberg commits copies, into which it has written the snapshot's id.
        if (!subject.metadata().propertyAsBoolean(TableProperties.SNAPSHOT_ID_INHERITANCE_ENABLED, false)
                && subject.metadata().formatVersion() == 1) {
            Leftovers.delete(subject.io(), written);
        }
        return new FilesRewritten(removed.size(), added.size());
    }

    /** Returns the manifests that are sorted together: those of one kind and spec, as far as memory goes. */
    public static List<List<ManifestFile>> batches(Subject subject) {
        long target = targetBytes(subject.metadata());
        BinPacking.ListPacker<ManifestFile> packer = new BinPacking.ListPacker<>(
                Math.max(target, subject.reads().workers().memory() / EXPANSION), 1, false);
        return subject.manifests().stream()
                .collect(Collectors.groupingBy(manifest -> List.of(manifest.content(), manifest.partitionSpecId())))
                .values()
                .stream()
                .flatMap(alike -> packer.pack(alike, ManifestFile::length).stream())
                .filter(batch -> batch.stream()
                                .anyMatch(manifest -> manifest.hasDeletedFiles()
                                        || manifest.length() > 2 * target
                                        || (batch.size() > 1 && manifest.hasAddedFiles()))
                        || batch.stream()
                                        .filter(manifest -> manifest.length() < target / 2)
                                        .count()
                                > 1)
                .toList();
    }

    private static List<ManifestFile> merge(List<ManifestFile> batch, Subject subject, List<String> written) {
        PartitionSpec spec = subject.metadata().spec(batch.get(0).partitionSpecId());
        List<Entry> entries = new ArrayList<>();
        subject.reads()
                .withManifests(batch, subject.table(), (manifest, files) -> entries(manifest, files, subject))
                .drain(entries::addAll);
        Comparator<StructLike> byPartition = Comparators.forType(spec.partitionType());
        entries.sort(
                Comparator.<Entry, StructLike>comparing(entry -> entry.file().partition(), byPartition)
                        .thenComparingLong(entry -> FileTask.sequenceOf(entry.file())));
        int version = subject.metadata().formatVersion();
        List<ManifestFile> merged = new ArrayList<>();
        for (Iterator<Entry> rest = entries.iterator(); rest.hasNext(); ) {
            OutputFile file = subject.io().newOutputFile(subject.newMetadataFile("manifest", ".avro"));
            written.add(file.location());
            merged.add(
                    batch.get(0).content() == ManifestContent.DATA
                            ? fill(
                                    ManifestFiles.write(version, spec, file, null),
                                    DataFile.class,
                                    rest,
                                    targetBytes(subject.metadata()))
                            : fill(
                                    ManifestFiles.writeDeleteManifest(version, spec, file, null),
                                    DeleteFile.class,
                                    rest,
                                    targetBytes(subject.metadata())));
        }
        return merged;
    }

    /** Iceberg's reader does not say which snapshot added a file. */
    private static List<Entry> entries(ManifestFile manifest, List<? extends ContentFile<?>> files, Subject subject) {
        List<ManifestEntry> live = ManifestEntry.allOf(manifest, subject.io()).stream()
                .filter(ManifestEntry::live)
                .toList();
        return IntStream.range(0, files.size())
                .mapToObj(i -> new Entry(files.get(i), live.get(i).snapshotId()))
                .toList();
    }

    private static <F extends ContentFile<F>> ManifestFile fill(
            ManifestWriter<F> writer, Class<F> type, Iterator<Entry> rest, long targetBytes) {
        try (writer) {
            do {
                Entry entry = rest.next();
                writer.existing(
                        type.cast(entry.file()),
                        entry.snapshotId(),
                        FileTask.sequenceOf(entry.file()),
                        entry.file().fileSequenceNumber());
            } while (rest.hasNext() && writer.length() < targetBytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.toManifestFile();
    }
}
