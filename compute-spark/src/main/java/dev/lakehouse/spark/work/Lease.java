package dev.lakehouse.spark.work;

import dev.lakehouse.CancelledException;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.StorageException;
import dev.lakehouse.arrow.IpcStream;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.mapping.Mappers;
import dev.lakehouse.spark.connect.Execution;
import dev.lakehouse.spark.connect.SparkErrors;
import dev.lakehouse.spi.Secrets;
import io.grpc.StatusRuntimeException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.spark.connect.proto.DataType;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A session in the hands of one piece of work, and of one thread at a time. Once it is closed, nothing that Spark still does can be committed. */
public final class Lease implements AutoCloseable {
    private final Sessions lender;
    private final Sessions.Session session;
    private final Access access;
    private final @Nullable Duration limit;
    private final Duration timeout;
    private final SparkErrors errors;
    private final List<String> views = new ArrayList<>();
    private boolean quiet = true;
    private boolean closed;

    Lease(Sessions lender, Sessions.Session session, Access access, @Nullable Duration limit, Duration timeout) {
        this.lender = lender;
        this.session = session;
        this.access = access;
        this.limit = limit;
        this.timeout = timeout;
        this.errors = new SparkErrors(
                session.connection().address(),
                new Secrets(Stream.concat(access.secrets().stream(), Stream.of(session.token()))
                        .toList()));
    }

    void prepare(SessionSetup setup) {
        translating(
                () -> {
                    setup.run(errors, () -> lender.abandon(session));
                    return true;
                },
                () -> new StorageException("Spark at " + errors.address() + " did not answer within " + timeout
                        + ". Check that it runs, or raise timeout(...)."));
    }

    public DataType.Struct describe(String query) {
        return working(() -> session.connection().describe(session.id(), query, limit));
    }

    /** Gives the rows of a statement, whose columns have to be of the schema's types. */
    public Cursor<StructVector> read(String statement, Schema schema, Mappers mappers) {
        return start(statement).flatMap(stream -> Cursor.over(IpcStream.read(stream, schema.asStruct(), mappers)));
    }

    public void run(String statement) {
        start(statement).drain(unread -> {});
    }

    /** Makes a view for the length of the lease. {@code definition} follows its name. */
    public void createView(String name, String definition) {
        views.add(name);
        run("CREATE OR REPLACE TEMPORARY VIEW " + name + " " + definition);
    }

    private Cursor<ByteBuffer> start(String statement) {
        Execution execution = session.connection().execute(session.id(), statement, limit);
        Cursor<ByteBuffer> streams = () -> working(execution::next);
        return streams.onClose(() -> {
            quiet &= execution.isAnswered();
            execution.close();
        });
    }

    private <T extends @Nullable Object> T working(Supplier<T> call) {
        boolean wasQuiet = quiet;
        quiet = false;
        T result = translating(
                call,
                () -> new CancelledException("The statement was cancelled after " + limit
                        + ", which is the limit that sqlTimeout(...) sets."));
        quiet = wasQuiet;
        return result;
    }

    private <T extends @Nullable Object> T translating(Supplier<T> call, Supplier<LakehouseException> late) {
        try {
            return call.get();
        } catch (StatusRuntimeException e) {
            lender.checkOpen();

            LakehouseException failure = errors.translate(e, late);
            throw failure instanceof CancelledException
                    ? failure
                    : access.refusal().orElse(failure);
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        access.end();
        try {
            views.stream().takeWhile(any -> quiet).forEach(name -> run("DROP VIEW " + name));
        } catch (LakehouseException e) {
            LoggerFactory.getLogger(Lease.class).debug("A session ends, because its views could not be dropped", e);
        }
        lender.takeBack(session, quiet);
    }
}
