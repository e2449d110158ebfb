package dev.lakehouse.benchmarks.duckdb;

import dev.lakehouse.benchmarks.data.Checksum;
import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.StoredTable;
import dev.lakehouse.benchmarks.trial.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Copies an in-memory table to one bare Parquet file, at the fast zstd level that PyArrow uses too. */
final class DuckDbCopy implements Trial {
    private final Job job;
    private final DuckDb db;
    private final Path file;

    DuckDbCopy(Job job, DuckDb db, String selectInput) throws SQLException {
        this.job = job;
        this.db = db;
        this.file = job.folder().resolve("data.parquet");
        db.execute("create table input as " + selectInput);
    }

    @Override
    public void prepare() throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public long run(int repetition) throws SQLException {
        return db.execute("copy input to " + DuckDb.quote(file.toString())
                + " (format parquet, compression zstd, compression_level 1)");
    }

    @Override
    public void check(int repetition, Checksum checksum) throws Exception {
        DuckDbReads.toArrow(db, DuckDb.selectAll(List.of(file.toString()))).check(repetition, checksum);
    }

    @Override
    public Optional<StoredTable> written() throws IOException {
        return Optional.of(new StoredTable(job.folder(), file.toString(), Files.size(file)));
    }
}
