package dev.lakehouse.benchmarks.duckdb;

import dev.lakehouse.benchmarks.data.Checksum;
import dev.lakehouse.benchmarks.data.Queries;
import dev.lakehouse.benchmarks.trial.ReadTrial;
import dev.lakehouse.benchmarks.trial.Trial;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.Text;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/** DuckDB's reads. Their statements are prepared before timing starts, and closed with the connection. */
final class DuckDbReads {
    private static final int BATCH_ROWS = 16_384;

    private DuckDbReads() {}

    static Trial toArrow(DuckDb db, String select) throws SQLException {
        PreparedStatement statement = db.prepare(select);
        return new ReadTrial<VectorSchemaRoot>(
                (repetition, results) -> {
                    try (BufferAllocator allocator = new RootAllocator();
                            DuckDBResultSet rows = (DuckDBResultSet) statement.executeQuery();
                            ArrowReader reader = (ArrowReader) rows.arrowExportStream(allocator, BATCH_ROWS)) {
                        while (reader.loadNextBatch()) {
                            results.accept(reader.getVectorSchemaRoot());
                        }
                    }
                },
                VectorSchemaRoot::getRowCount,
                DuckDbReads::add);
    }

    static Trial lookup(DuckDb db, String select) throws SQLException {
        PreparedStatement statement = db.prepare(select + " where " + Queries.LOOKUP);
        return ReadTrial.<Object[]>ofRows(
                (repetition, results) -> {
                    statement.setLong(1, Queries.orderKey(repetition));
                    try (ResultSet rows = statement.executeQuery()) {
                        while (rows.next()) {
                            results.accept(values(rows));
                        }
                    }
                },
                (checksum, row) -> checksum.addRow(row.length, column -> row[column]));
    }

    static Object[] values(ResultSet row) throws SQLException {
        Object[] values = new Object[row.getMetaData().getColumnCount()];
        for (int i = 0; i < values.length; i++) {
            values[i] = row.getObject(i + 1);
        }
        return values;
    }

    private static void add(Checksum checksum, VectorSchemaRoot batch) {
        List<FieldVector> columns = batch.getFieldVectors();
        IntStream.range(0, batch.getRowCount())
                .forEach(row -> checksum.addRow(columns.size(), column -> value(columns.get(column), row)));
    }

    private static @Nullable Object value(FieldVector column, int row) {
        Object value = column.getObject(row);
        return value instanceof Text text ? text.toString() : value;
    }
}
