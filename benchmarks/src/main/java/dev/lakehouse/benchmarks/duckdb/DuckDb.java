package dev.lakehouse.benchmarks.duckdb;

import static java.util.stream.Collectors.joining;

import dev.lakehouse.benchmarks.iceberg.IcebergTables;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBDriver;

/** An in-memory DuckDB that uses every core, remembers Parquet footers and downloads nothing. */
final class DuckDb implements AutoCloseable {
    private final Connection connection;

    DuckDb(Path folder) throws SQLException {
        var settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("temp_directory", folder.resolve("spill").toString());
        settings.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        connection = DriverManager.getConnection("jdbc:duckdb:", settings);
        execute("set parquet_metadata_cache = true");
        // Free to reorder rows, DuckDB scans about a third faster.
        execute("set preserve_insertion_order = false");
    }

    static String selectAll(List<String> parquetFiles) {
        return parquetFiles.stream().map(DuckDb::quote).collect(joining(", ", "select * from read_parquet([", "])"));
    }

    static String quote(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Runs a statement, and returns the number of rows that it wrote. */
    long execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeLargeUpdate(sql);
        }
    }

    /** Makes the files of an Iceberg table a view of the same name, if it has any. */
    void createView(String name, String metadataLocation) throws SQLException, IOException {
        List<String> files = IcebergTables.dataFiles(metadataLocation);
        if (!files.isEmpty()) {
            execute("create schema if not exists bench");
            execute("create view " + name + " as " + selectAll(files));
        }
    }

    List<List<?>> query(String sql) throws SQLException {
        List<List<?>> all = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                all.add(Arrays.asList(DuckDbReads.values(rows)));
            }
        }
        return all;
    }

    PreparedStatement prepare(String sql) throws SQLException {
        return connection.prepareStatement(sql);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
