package dev.lakehouse.duckdb.engine;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.CancelledException;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.sql.syntax.SqlTypes;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.lang.ref.WeakReference;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/**
 * A connection to DuckDB, for one run of one statement. DuckDB works on the calling thread, and meanwhile a watchdog
 * passes on an interrupt, the end of the time allowed, or the closing of the lakehouse.
 */
public final class Session implements AutoCloseable {
    private static final long WATCH_MILLIS = 20;

    private final DuckDBConnection connection;
    private final Workers workers;
    private final ScheduledThreadPoolExecutor watchdog;
    private final @Nullable Duration timeout;
    private final List<Runnable> onClose = new ArrayList<>();

    /** Held while DuckDB's memory is in use. */
    private final ReentrantLock working = new ReentrantLock();

    private long nanosWorked;
    private volatile long deadline;
    private volatile boolean closing;
    private volatile @Nullable WeakReference<?> reader;

    /** Work that may call DuckDB. */
    public interface Work<T> {
        T run() throws SQLException;
    }

    Session(
            DuckDBConnection connection,
            Workers workers,
            ScheduledThreadPoolExecutor watchdog,
            @Nullable Duration timeout) {
        this.connection = connection;
        this.workers = workers;
        this.watchdog = watchdog;
        this.timeout = timeout;
    }

    /** Runs an action once DuckDB has stopped. */
    public void onClose(Runnable action) {
        onClose.add(action);
    }

    /** Gives {@code now()} one value in all that follows. */
    public void fixTime() {
        work(() -> {
            connection.setAutoCommit(false);
            return true;
        });
    }

    /** Returns the columns of a query, without running it. */
    public Schema describe(String query) {
        return work(() -> {
            try (DuckDBPreparedStatement statement = connection.prepare(query)) {
                return schema(statement.getMetaData());
            }
        });
    }

    /** Runs a query that gives one value. */
    public @Nullable Object value(String query) {
        return row(query).field(0).get(0);
    }

    /** Runs a query that gives one row. */
    public StructVector row(String query) {
        try (Cursor<StructVector> rows = query(query, UnaryOperator.identity()).batches()) {
            return requireNonNull(rows.next());
        }
    }

    /** Starts a query. DuckDB casts its columns to what {@code types} makes of their own. */
    public BatchSource query(String query, UnaryOperator<Schema> types) {
        return work(() -> {
            DuckDBPreparedStatement statement = connection.prepare(query);
            ResultSetMetaData columns = statement.getMetaData();
            Schema wanted = types.apply(schema(columns));
            for (int i = 0; i < columns.getColumnCount(); i++) {
                if (!Transport.isReady(
                        columns.getColumnTypeName(i + 1),
                        wanted.columns().get(i).type())) {
                    statement.close();
                    statement = connection.prepare(Transport.select(query, wanted));
                    break;
                }
            }
            return new BatchSource(wanted, OptionalLong.empty(), new Batches(statement, wanted.asStruct()));
        });
    }

    /** Counts the reading of other rows as this session's work. */
    public <T> Cursor<T> timed(Cursor<T> items) {
        Cursor<T> timed = () -> work(() -> {
                    check();
                    return Optional.ofNullable(items.next());
                })
                .orElse(null);
        return timed.onClose(items::close);
    }

    /** Ties this session to the rows of its last query, and closes it with them or once nothing refers to them. */
    public BatchSource endingWith(BatchSource rows) {
        Cursor<StructVector> batches = rows.batches().onClose(this::close);
        reader = new WeakReference<>(batches);
        return new BatchSource(rows.schema(), rows.totalRows(), batches);
    }

    boolean isAbandoned() {
        WeakReference<?> last = reader;
        return last != null && last.refersTo(null) && !working.isLocked();
    }

    private static Schema schema(ResultSetMetaData columns) throws SQLException {
        SqlTypes types = SqlTypes.ofResult();
        List<NestedField> fields = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            fields.add(NestedField.optional(
                    types.nextId(), columns.getColumnLabel(i), types.read(Tokens.of(columns.getColumnTypeName(i)))));
        }
        return Failures.translating("name the columns of the result", () -> new Schema(fields));
    }

    /** Does work within the time allowed. */
    public <T> T work(Work<T> work) {
        working.lock();
        long start = System.nanoTime();
        boolean outermost = working.getHoldCount() == 1;
        Future<?> watch = null;
        try {
            if (outermost) {
                deadline = start + (timeout == null ? 0 : TimeUnit.NANOSECONDS.convert(timeout)) - nanosWorked;
                check();
                Thread caller = Thread.currentThread();
                watch = watchdog.scheduleWithFixedDelay(
                        () -> watch(caller), WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
            }
            return work.run();
        } catch (SQLException e) {
            check();
            throw SqlErrors.translate(e);
        } finally {
            if (watch != null) {
                watch.cancel(false);
                nanosWorked += System.nanoTime() - start;
            }
            working.unlock();
        }
    }

    private void watch(Thread caller) {
        if (closing || caller.isInterrupted() || isLate()) {
            NativeApi.interrupt(connection);
        }
    }

    private boolean isLate() {
        return timeout != null && System.nanoTime() - deadline >= 0;
    }

    /** Throws if the work is to stop. */
    private void check() {
        Cancellation.check();
        if (closing) {
            throw Workers.closedError();
        } else if (isLate()) {
            throw new CancelledException("The query was cancelled because it had worked for " + timeout
                    + ", which is the limit that sqlTimeout(...) sets. Nothing was committed.");
        }
    }

    /** Any thread may call this. It returns once DuckDB has stopped. */
    @Override
    public void close() {
        closing = true;
        working.lock();
        try {
            connection.close();
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        } finally {
            List<Runnable> actions = List.copyOf(onClose);
            onClose.clear();
            working.unlock();
            actions.forEach(Runnable::run);
        }
    }

    private final class Batches implements Cursor<StructVector> {
        private final DuckDBPreparedStatement statement;
        private final DuckDBChunkedResult result;
        private final StructType type;
        private boolean ended;

        Batches(DuckDBPreparedStatement statement, StructType type) throws SQLException {
            this.statement = statement;
            this.result = statement.query();
            this.type = type;
        }

        @Override
        public @Nullable StructVector next() {
            return ended ? null : work(this::read).orElse(null);
        }

        /** Chunks are joined while one more of the same size would fit a batch. */
        private Optional<StructVector> read() throws SQLException {
            List<StructVector> chunks = new ArrayList<>();
            long rows = 0;
            long bytes = 0;
            while (!ended
                    && rows + rows / Math.max(1, chunks.size()) <= BatchSource.BATCH_ROWS
                    && bytes < BatchSource.batchBytes(workers)) {
                try (NativeApi.Chunk chunk = NativeApi.fetch(result)) {
                    ended = chunk == null;
                    if (chunk != null && chunk.size() > 0) {
                        StructVector read = ChunkReader.read(chunk, type);
                        chunks.add(read);
                        rows += read.size();
                        bytes += read.byteSize();
                    }
                }
            }
            return chunks.isEmpty() ? Optional.empty() : Optional.of((StructVector) Vector.concat(chunks));
        }

        @Override
        public void close() {
            working.lock();
            try (statement) {
                ended = true;
            } catch (SQLException e) {
                throw SqlErrors.translate(e);
            } finally {
                working.unlock();
            }
        }
    }
}
