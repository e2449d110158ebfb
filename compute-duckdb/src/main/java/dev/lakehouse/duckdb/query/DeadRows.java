package dev.lakehouse.duckdb.query;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.duckdb.engine.Database;
import dev.lakehouse.duckdb.engine.Session;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.roaringbitmap.RoaringBitmap;

/** Lets DuckDB ask, while it reads a file, whether a position has been deleted. */
final class DeadRows {
    private static final String FUNCTION = "lakehouse_is_live";

    private final AtomicLong lastId = new AtomicLong();
    private final Map<Long, List<RoaringBitmap>> byId = new ConcurrentHashMap<>();

    DeadRows(Database database) {
        database.define(FUNCTION, 3, this::answer);
    }

    /** Returns the condition for a read of files that have these deleted positions. It holds until the session ends. */
    String isLive(List<RoaringBitmap> deleted, Session session) {
        long id = lastId.incrementAndGet();
        byId.put(id, deleted);
        session.onClose(() -> byId.remove(id));
        return FUNCTION + "(" + id + ", CAST(file_index AS BIGINT), file_row_number)";
    }

    private void answer(DuckDBDataChunkReader arguments, DuckDBWritableVector live) {
        DuckDBReadableVector files = arguments.vector(1);
        DuckDBReadableVector positions = arguments.vector(2);
        List<RoaringBitmap> deleted =
                requireNonNull(byId.get(arguments.vector(0).getLong(0)));
        for (long row = 0, rows = arguments.rowCount(); row < rows; row++) {
            live.setBoolean(row, !deleted.get((int) files.getLong(row)).contains((int) positions.getLong(row)));
        }
    }
}
