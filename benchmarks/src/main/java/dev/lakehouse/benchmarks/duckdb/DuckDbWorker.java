package dev.lakehouse.benchmarks.duckdb;

import dev.lakehouse.benchmarks.iceberg.IcebergTables;
import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.SqlTrial;
import dev.lakehouse.benchmarks.trial.Timing;
import dev.lakehouse.benchmarks.trial.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Does the job in the folder that its one argument names. */
public final class DuckDbWorker {
    private DuckDbWorker() {}

    public static void main(String[] args) throws Exception {
        Job job = Job.in(Path.of(args[0]));
        try (DuckDb db = new DuckDb(job.folder())) {
            String select = DuckDb.selectAll(files(job.table().location()));
            Trial trial = switch (job.operation()) {
                case LOAD, APPEND -> new DuckDbCopy(job, db, select);
                case SCAN -> DuckDbReads.toArrow(db, select);
                case LOOKUP -> DuckDbReads.lookup(db, select);
                case SQL, SQL_SELECTIVE -> {
                    for (Map.Entry<String, String> table : SqlTrial.tables(job).entrySet()) {
                        db.createView(table.getKey(), table.getValue());
                    }
                    yield new SqlTrial(job, db::query);
                }
                default -> throw job.unsupported();
            };
            Timing.runAndSave(job, trial);
        }
    }

    /** DuckDB is handed an Iceberg table's files, so planning costs it nothing. */
    private static List<String> files(String location) throws IOException {
        return location.endsWith(".parquet") ? List.of(location) : IcebergTables.dataFiles(location);
    }
}
