package dev.lakehouse.core.maintenance.cleanup;

import dev.lakehouse.MaintenanceResult.Verified;
import dev.lakehouse.core.commit.StaleRead;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.spi.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileInfo;

/** Checks that the files of all snapshots exist and have their recorded lengths. */
public record Verify() implements Operation<Verified> {
    /** The files of a snapshot that expires meanwhile are no problem, so the check is then made again. */
    @Override
    public Verified run(Subject subject) {
        return subject.redoing("verify", version -> {
            Verified verified = verify(version);
            TableMetadata latest = version.latest().metadata();
            if (!verified.isSound()
                    && version.metadata().snapshots().stream()
                            .anyMatch(snapshot -> latest.snapshot(snapshot.snapshotId()) == null)) {
                throw StaleRead.conflict();
            }
            return verified;
        });
    }

    private static Verified verify(Subject subject) {
        Queue<String> unreadable = new ConcurrentLinkedQueue<>();
        Map<String, Inventory.StoredFile> files = new Inventory(
                        subject, null, failure -> unreadable.add(failure.getMessage()))
                .add(subject.metadata(), subject.metadata().snapshots())
                .files();
        Map<String, Inventory.StoredFile> unseen = new HashMap<>(files);
        // One request lists a thousand files.
        try (Stream<FileInfo> listing = subject.io().list(subject.metadata().location())) {
            listing.forEach(found -> unseen.computeIfPresent(
                    subject.io().canonical(found.location()),
                    (location, file) -> suits(file, found.size()) ? null : file));
        }
        Set<String> problems = new ConcurrentSkipListSet<>(unreadable);
        subject.forEach(
                List.copyOf(unseen.values()),
                file -> problem(file, subject.io())
                        .filter(problem -> unreadable.stream().noneMatch(other -> other.contains(file.location())))
                        .ifPresent(problems::add));
        return new Verified(files.size(), List.copyOf(problems));
    }

    private static Optional<String> problem(Inventory.StoredFile file, Store io) {
        try {
            long length = io.newInputFile(file.location()).getLength();
            return suits(file, length)
                    ? Optional.empty()
                    : Optional.of("The file " + file.location() + " has " + length + " bytes, and should have "
                            + file.length() + ".");
        } catch (org.apache.iceberg.exceptions.NotFoundException e) {
            return Optional.of("The file " + file.location() + " is missing.");
        }
    }

    private static boolean suits(Inventory.StoredFile file, long length) {
        return file.length() == length || file.length() == Inventory.UNKNOWN_LENGTH;
    }
}
