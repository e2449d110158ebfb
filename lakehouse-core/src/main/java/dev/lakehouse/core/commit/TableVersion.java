package dev.lakehouse.core.commit;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.CommitUnknownException;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.metastore.UncertainWriteException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** One table as it stood at some moment, or as it is about to be created, and the way to commit a change to it. */
public final class TableVersion {
    private static final Duration RETRY_LIMIT = Duration.ofMinutes(5);
    private static final long MAX_PAUSE_MILLIS = 500;

    private final TableIdentifier name;
    private final TableMetadata metadata;
    private final PointerOperations operations;
    private final Lock commitLock;

    TableVersion(TableIdentifier name, TableMetadata metadata, PointerOperations operations, Lock commitLock) {
        this.name = name;
        this.metadata = metadata;
        this.operations = operations;
        this.commitLock = commitLock;
    }

    public TableIdentifier name() {
        return name;
    }

    public TableMetadata metadata() {
        return metadata;
    }

    public FileIO io() {
        return operations.io();
    }

    public LocationProvider locations() {
        return operations.temp(metadata).locationProvider();
    }

    /** Returns this version as an Iceberg table whose commits go no further than memory. */
    public Table draft() {
        return view(operations.temp(metadata));
    }

    /** Returns Iceberg's handle, whose own commits move the same pointer. */
    public Table iceberg() {
        return view(operations);
    }

    /**
     * Applies a change to the latest version and commits it, creating the table if it is new. When another writer gets
     * in first, the change is applied again, so it must have no effect outside the table that it is given.
     *
     * @param action completes the words "Could not"
     * @return the committed metadata
     * @throws CommitUnknownException if the change may have been committed; any other error means that it was not
     */
    public TableMetadata commit(String action, Consumer<Table> change) {
        try {
            commitLock.lockInterruptibly();
            try {
                return commitWithRetries(change);
            } finally {
                commitLock.unlock();
            }
        } catch (InterruptedException e) {
            throw Cancellation.interrupted(e);
        } catch (RuntimeException e) {
            throw Failures.translate(action, e);
        }
    }

    private TableMetadata commitWithRetries(Consumer<Table> change) throws InterruptedException {
        long deadline = System.nanoTime() + RETRY_LIMIT.toNanos();
        for (long pause = 2; ; pause = Math.min(2 * pause, MAX_PAUSE_MILLIS)) {
            try {
                return attempt(change);
            } catch (CommitFailedException conflict) {
                if (System.nanoTime() - deadline > 0) {
                    throw conflict;
                }
                Thread.sleep(ThreadLocalRandom.current().nextLong(pause));
            }
        }
    }

    private TableMetadata attempt(Consumer<Table> change) {
        TableMetadata base = operations.current() == null ? null : operations.refresh();
        Draft draft = new Draft(base == null ? metadata : base, io());
        try {
            change.accept(view(draft));
            operations.commit(base, draft.current());
        } catch (RuntimeException e) {
            if (!(e instanceof UncertainWriteException)) {
                draft.discard();
            }
            throw e;
        }
        return requireNonNull(operations.current());
    }

    private Table view(TableOperations backing) {
        return new BaseTable(backing, name.toString(), report -> {});
    }
}
