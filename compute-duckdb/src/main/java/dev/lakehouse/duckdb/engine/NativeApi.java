package dev.lakehouse.duckdb.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.flow.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.concurrent.locks.ReentrantLock;
import org.duckdb.DuckDBBindings;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * The few calls of DuckDB's C API that the driver binds and keeps to itself. Its public ways to read a result cannot be
 * cancelled once rows flow. One of them boxes every value, and the other knows no nested types and takes an error in
 * mid-stream for the end of the rows.
 */
final class NativeApi {
    private static final Class<ByteBuffer> REF = ByteBuffer.class;
    private static final MethodHandle RESULT_REF =
            find(DuckDBChunkedResult.class, (in, type) -> in.findGetter(type, "resultRef", REF));
    private static final MethodHandle LOCK =
            find(DuckDBConnection.class, (in, type) -> in.findGetter(type, "connRefLock", ReentrantLock.class));
    private static final MethodHandle INTERRUPT = find(
            DuckDBConnection.class, (in, type) -> in.findVirtual(type, "interrupt", MethodType.methodType(void.class)));
    private static final MethodHandle FETCH = call("fetch_chunk", REF, REF);
    private static final MethodHandle ERROR = call("result_error", byte[].class, REF);
    private static final MethodHandle DESTROY = call("destroy_data_chunk", void.class, REF);
    private static final MethodHandle ROW_COUNT = call("data_chunk_get_size", long.class, REF);
    private static final MethodHandle COLUMN = call("data_chunk_get_vector", REF, REF, long.class);
    private static final MethodHandle DATA = call("vector_get_data", REF, REF, long.class);
    private static final MethodHandle VALIDITY = call("vector_get_validity", REF, REF, long.class);
    private static final MethodHandle STRING = call("vector_get_string", byte[].class, REF, long.class);
    private static final MethodHandle FIELD = call("struct_vector_get_child", REF, REF, long.class);
    private static final MethodHandle ELEMENTS = call("list_vector_get_child", REF, REF);
    private static final MethodHandle ELEMENT_COUNT = call("list_vector_get_size", long.class, REF);

    private NativeApi() {}

    /** The values of one column in DuckDB's memory. They last as long as their chunk. */
    record Values(ByteBuffer ref, int size) {
        ByteBuffer data(int bytesEach) {
            return requireNonNull(pointer(DATA, ref, (long) size * bytesEach)).order(ByteOrder.nativeOrder());
        }

        /** Returns a bit for each value, in longs, or null if none is null. */
        @Nullable
        ByteBuffer validity() {
            ByteBuffer bits = pointer(VALIDITY, ref, size);
            return bits == null ? null : bits.order(ByteOrder.nativeOrder());
        }

        Values field(int position) {
            return new Values(requireNonNull(pointer(FIELD, ref, position)), size);
        }

        Values elements() {
            return new Values((ByteBuffer) requireNonNull(invoke(ELEMENTS, ref)), count(ELEMENT_COUNT, ref));
        }
    }

    /** Up to 2,048 rows of a result. */
    record Chunk(ByteBuffer ref, int size) implements AutoCloseable {
        Values column(int position) {
            return new Values(requireNonNull(pointer(COLUMN, ref, position)), size);
        }

        @Override
        public void close() {
            invoke(DESTROY, ref);
        }
    }

    /** Returns null at the end. */
    static @Nullable Chunk fetch(DuckDBChunkedResult result) throws SQLException {
        Object ref = requireNonNull(invoke(RESULT_REF, result));
        if (invoke(FETCH, ref) instanceof ByteBuffer chunk) {
            return new Chunk(chunk, count(ROW_COUNT, chunk));
        } else if (invoke(ERROR, ref) instanceof byte[] message) {
            throw new SQLException(new String(message, UTF_8));
        }
        return null;
    }

    /** Any thread may call this. */
    static void interrupt(DuckDBConnection connection) {
        ReentrantLock lock = (ReentrantLock) requireNonNull(invoke(LOCK, connection));
        lock.lock();
        try {
            invoke(INTERRUPT, connection);
        } finally {
            lock.unlock();
        }
    }

    static byte[] string(ByteBuffer data, int row) {
        try {
            return (byte[]) STRING.invokeExact(data, (long) row);
        } catch (Throwable e) {
            throw Failures.rethrow(e);
        }
    }

    private static int count(MethodHandle call, ByteBuffer ref) {
        return Math.toIntExact((Long) requireNonNull(invoke(call, ref)));
    }

    private static @Nullable ByteBuffer pointer(MethodHandle call, ByteBuffer ref, long number) {
        try {
            return (ByteBuffer) call.invokeExact(ref, number);
        } catch (Throwable e) {
            throw Failures.rethrow(e);
        }
    }

    private static @Nullable Object invoke(MethodHandle call, Object argument) {
        try {
            return call.invoke(argument);
        } catch (Throwable e) {
            throw Failures.rethrow(e);
        }
    }

    private static MethodHandle call(String name, Class<?> result, Class<?>... parameters) {
        return find(
                DuckDBBindings.class,
                (in, type) -> in.findStatic(type, "duckdb_" + name, MethodType.methodType(result, parameters)));
    }

    private static MethodHandle find(Class<?> type, Finder finder) {
        try {
            return finder.find(MethodHandles.privateLookupIn(type, MethodHandles.lookup()), type);
        } catch (ReflectiveOperationException e) {
            throw new UnsupportedFeatureException(
                    "Another version of org.duckdb:duckdb_jdbc is on the classpath than compute-duckdb depends on.", e);
        }
    }

    private interface Finder {
        MethodHandle find(MethodHandles.Lookup lookup, Class<?> type) throws ReflectiveOperationException;
    }
}
