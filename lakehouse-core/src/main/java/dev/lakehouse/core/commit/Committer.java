package dev.lakehouse.core.commit;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Commit;
import dev.lakehouse.CommitConflictException;
import dev.lakehouse.CommitUnknownException;
import dev.lakehouse.LakeEvent;
import dev.lakehouse.core.flow.Events;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.storage.PendingSyncs;
import dev.lakehouse.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/** Applies changes to the latest versions of tables and publishes them, again and again while other writers get in first. */
final class Committer {
    private final Directory directory;
    private final Store io;
    private final Workers workers;

    private final Timeline timeline;
    private final Events events;
    private final Turns commits = new Turns();
    private final Turns changes = new Turns();

    Committer(Directory directory, Store io, Workers workers, Timeline timeline, Events events) {
        this.timeline = timeline;
        this.events = events;
        this.directory = directory;
        this.io = io;
        this.workers = workers;
    }

    Directory directory() {
        return directory;
    }

    Store io() {
        return io;
    }

    Timeline timeline() {
        return timeline;
    }

    PendingSyncs newSyncs() {
        return new PendingSyncs(io, workers);
    }

    /**
     * Commits a change, which gets a draft of each table and may be run many times.
     *
     * @param action completes the words "Could not"
     * @return what the last run of the change returned
     * @throws CommitUnknownException if the change may have been committed; any other error means that it was not
     */
    <T> T commit(String action, List<TableVersion> tables, Function<List<Draft>, T> change) {
        return commit(action, tables, tables, change);
    }

    /** Commits a write, with what it has set aside. It takes no turn at those tables, since it may hold this one's already. */
    Commit commit(String action, TableVersion table, Write write) {
        Map<TableIdentifier, List<Screened.Aside>> asides = write.asides().stream()
                .collect(Collectors.groupingBy(aside -> aside.table().name()));
        List<TableVersion> tables = Stream.concat(
                        Stream.of(table),
                        asides.values().stream().map(some -> some.get(0).table()))
                .toList();
        return commit(action, tables, List.of(table), drafts -> {
            Commit commit = Write.applyAll(List.of(write), drafts.get(0)).get(0);
            for (int i = 1; i < tables.size() && !commit.replayed(); i++) {
                Write.applyAll(
                        requireNonNull(asides.get(tables.get(i).name())).stream()
                                .map(Screened.Aside::write)
                                .toList(),
                        drafts.get(i));
            }
            return commit;
        });
    }

    private <T> T commit(
            String action, List<TableVersion> tables, List<TableVersion> turns, Function<List<Draft>, T> change) {
        Backoff backoff = new Backoff(action, tables);
        return Failures.translating(action, () -> {
            try (Precedence precedence = new Precedence(directory, tables)) {
                while (true) {
                    try {
                        return commits.take(turns, () -> {
                            precedence.giveWay();
                            return precedence.attempt(() -> attempt(tables, change));
                        });
                    } catch (CommitFailedException conflict) {
                        backoff.after(conflict);
                    }
                }
            }
        });
    }

    /**
     * Makes a write from the latest version, and commits it. Such writes take turns, while appends go on. After a conflict
     * those wait too, so that only another process can get in first again.
     */
    Commit change(String action, TableVersion table, Function<TableVersion, Write> attempt) {
        List<TableVersion> tables = List.of(table);
        Supplier<Commit> once = () -> attempt.apply(
                        table.at(Failures.translating(action, () -> directory.reload(table.name(), table.metadata()))))
                .commit(write -> commit(action, table, write));
        return changes.take(tables, () -> redoing(action, table, once, commits));
    }

    /** Runs long work beside this process's changes of rows. After a conflict they wait, so that it is not starved. */
    <T> T rewrite(String action, TableVersion table, Supplier<T> attempt) {
        return redoing(action, table, attempt, changes);
    }

    private <T> T redoing(String action, TableVersion table, Supplier<T> attempt, Turns afterConflict) {
        Backoff backoff = new Backoff(action, List.of(table));
        try (Precedence precedence = new Precedence(directory, List.of(table))) {
            Supplier<T> next = () -> precedence.attempt(attempt);
            for (boolean first = true; ; first = false) {
                try {
                    return first ? next.get() : afterConflict.take(List.of(table), next);
                } catch (CommitConflictException e) {
                    if (!StaleRead.isCauseOf(e)) {
                        throw e;
                    }
                    backoff.after(e);
                }
            }
        }
    }

    private <T> T attempt(List<TableVersion> tables, Function<List<Draft>, T> change) {
        PendingSyncs syncs = newSyncs();
        List<Draft> drafts = tables.stream()
                .map(table -> new Draft(
                        table.name(),
                        table.exists() ? directory.reload(table.name(), table.metadata()) : table.metadata(),
                        syncs,
                        timeline,
                        table.author()))
                .toList();
        try {
            T result = change.apply(drafts);
            List<Directory.Update> updates =
                    drafts.stream().map(Draft::toUpdate).toList();
            if (updates.size() > 1
                    || !updates.get(0).next().equals(updates.get(0).base())) {
                List<TableMetadata> versions = publish(updates, syncs);
                IntStream.range(0, drafts.size()).forEach(i -> drafts.get(i).setPublished(versions.get(i)));
            }
            return result;
        } catch (RuntimeException e) {
            if (!(e instanceof CommitStateUnknownException)) {
                drafts.forEach(Draft::discard);
            }
            throw e;
        }
    }

    /** Does as {@link Directory#publish} does, and tells the listeners. */
    List<TableMetadata> publish(List<Directory.Update> updates, PendingSyncs syncs) {
        long start = System.nanoTime();
        List<TableMetadata> versions;
        try {
            versions = directory.publish(updates, syncs);
        } catch (CommitFailedException e) {
            updates.forEach(update -> events.tell(
                    () -> new LakeEvent.CommitContended(update.name().toString())));
            throw e;
        }
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        updates.stream()
                .filter(update -> !update.next().equals(update.base()))
                .forEach(update -> events.tell(
                        () -> new LakeEvent.Committed(update.name().toString(), update.newSnapshots(), took)));
        return versions;
    }
}
