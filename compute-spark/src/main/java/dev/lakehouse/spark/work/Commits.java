package dev.lakehouse.spark.work;

import dev.lakehouse.CancelledException;
import dev.lakehouse.CommitConflictException;
import dev.lakehouse.CommitUnknownException;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.core.commit.RequestedCommit;
import dev.lakehouse.core.commit.StaleRead;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.commit.Tables;
import dev.lakehouse.core.storage.HadoopOutput;
import dev.lakehouse.server.Errand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/**
 * Takes Spark's commits to a table along the library's one commit path, and so knows what has been committed whatever becomes of Spark. Until its first
 * commit, Spark sees the version that the work began with.
 */
public final class Commits implements Destination {
    private final Tables tables;
    private final TableVersion start;
    private final Errand.Scans scans;
    private final BiPredicate<TableMetadata, TableMetadata> allowed;
    private final List<Written> written = new ArrayList<>();
    private @Nullable Stage discarded;
    private @Nullable CommitUnknownException doubt;
    private boolean tried;
    private boolean committed;
    private boolean overtaken;
    private boolean vetoed;

    /** {@code allowed} judges each commit by the table before it and after it. */
    public Commits(
            Tables tables, TableVersion start, Errand.Scans scans, BiPredicate<TableMetadata, TableMetadata> allowed) {
        this.tables = tables;
        this.start = start;
        this.scans = scans;
        this.allowed = allowed;
    }

    /**
     * Runs work that closes its lease, and returns false if its commit was not allowed. Work that another writer has spoiled throws {@link
     * StaleRead#conflict()}.
     *
     * @param inSteps whether it commits several times. Other work has succeeded once it has committed
     */
    public boolean settle(boolean inSteps, Runnable work) {
        try {
            work.run();
        } catch (LakehouseException e) {
            if (doubt == null && !vetoed && (inSteps || !committed)) {
                throw overtaken && !(e instanceof CancelledException) ? StaleRead.conflict() : e;
            }
        } finally {
            Optional.ofNullable(discarded).ifPresent(Stage::close);
        }
        if (doubt != null) {
            throw doubt;
        }
        return !vetoed;
    }

    public List<Written> written() {
        return written;
    }

    @Override
    public TableVersion current() {
        return discarded != null ? discarded.current() : tried ? tables.latest(start) : start;
    }

    @Override
    public Errand.Scans scans() {
        return scans;
    }

    @Override
    public TableMetadata commit(UpdateTableRequest change) {
        List<Written> snapshots = Written.snapshotsOf(change).stream()
                .map(snapshot -> Written.of(current(), snapshot))
                .toList();
        if (scans != Errand.Scans.UPKEEP && snapshots.stream().allMatch(Written::isEmpty)) {
            discarded = new Stage(current());
            return discarded.commit(change);
        }
        snapshots.forEach(this::force);
        tried = true;
        try {
            TableMetadata next = tables.commit(List.of(change), new Judge()).get(0);
            committed = true;
            written.addAll(snapshots);
            return next;
        } catch (CommitConflictException e) {
            overtaken = true;
            throw e;
        } catch (CommitUnknownException e) {
            doubt = e;
            throw e;
        }
    }

    private void force(Written files) {
        HadoopOutput.takeOver(
                Stream.concat(
                                files.added().stream().map(ContentFile::location),
                                Written.metadataFiles(files.snapshot(), start.io()).stream())
                        .distinct()
                        .toList(),
                start.metadata().location());
    }

    private final class Judge implements RequestedCommit.Check {
        @Override
        public void before(UpdateTableRequest change, TableMetadata base) {}

        /** A conflict would only make Spark try again. */
        @Override
        public void after(UpdateTableRequest change, @Nullable TableMetadata base, TableMetadata next) {
            if (base == null || !allowed.test(base, next)) {
                vetoed = true;
                throw new InvalidInputException("The table has changed in a way that this commit does not suit.");
            }
        }
    }
}
