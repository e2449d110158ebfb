package dev.lakehouse.benchmarks;

import dev.lakehouse.benchmarks.duckdb.DuckDbWorker;
import dev.lakehouse.benchmarks.iceberg.IcebergWorker;
import dev.lakehouse.benchmarks.ours.LakehouseColdStart;
import dev.lakehouse.benchmarks.ours.LakehouseWorker;
import dev.lakehouse.benchmarks.spark.SparkChanges;
import dev.lakehouse.benchmarks.spark.SparkColdStart;
import dev.lakehouse.benchmarks.spark.SparkMaintenance;
import dev.lakehouse.benchmarks.spark.SparkQueries;
import dev.lakehouse.benchmarks.trial.Operation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.connect.proto.SQL;

/** Who is timed, and how its process is started. */
enum Contestant {
    LAKEHOUSE,
    /** Lakehouse on the same table before any row was deleted. */
    UNDELETED,
    /** Lakehouse without a principal, and with its row filter written into the scan. */
    BY_HAND,
    /** Lakehouse recomputing all of a table that it could refresh. */
    IN_FULL,
    /** Lakehouse again, with Spark as its compute. */
    ON_SPARK,
    ICEBERG_JAVA,
    PYICEBERG,
    DUCKDB,
    SPARK;

    private static final String OPEN_TO_ARROW = "--add-opens=java.base/java.nio=ALL-UNNAMED";

    /** Returns the command that does an operation, given a job's folder as one more argument. */
    List<String> command(Operation operation, Commands commands) throws IOException, InterruptedException {
        return switch (this) {
            case LAKEHOUSE ->
                switch (operation) {
                    case LOAD -> commands.worker(LakehouseWorker.class, List.of());
                    case SCAN_ARROW, APPEND_ARROW -> ours(commands, operation, OPEN_TO_ARROW);
                    case COLD_START -> commands.coreProgram(LakehouseColdStart.class, Commands.ourOptions());
                    default -> ours(commands, operation);
                };
            case UNDELETED -> ours(commands, operation, "-Dbenchmarks.undeleted=true");
            case BY_HAND -> ours(commands, operation, "-Dbenchmarks.byHand=true");
            case IN_FULL -> ours(commands, operation, "-Dbenchmarks.inFull=true");
            case ON_SPARK -> ours(commands, operation, "-Dbenchmarks.spark=" + commands.install("spark"));
            case ICEBERG_JAVA -> commands.worker(IcebergWorker.class, Commands.readyHeap(operation));
            case PYICEBERG -> commands.python("pyiceberg", "pyiceberg_worker.py");
            case DUCKDB -> commands.worker(DuckDbWorker.class, List.of(OPEN_TO_ARROW));
            case SPARK ->
                commands.sparkProgram(
                        switch (operation.kind()) {
                            case PROGRAM -> SparkColdStart.class;
                            case MAINTENANCE -> SparkMaintenance.class;
                            case SQL -> SparkQueries.class;
                            default -> SparkChanges.class;
                        });
        };
    }

    private static List<String> ours(Commands commands, Operation operation, String... options) {
        return commands.worker(
                LakehouseWorker.class,
                Stream.of(Commands.readyHeap(operation), List.of(options), Commands.ourOptions())
                        .flatMap(List::stream)
                        .toList());
    }

    boolean generatesRows() {
        return worksInJava() && this != SPARK;
    }

    /** Tells whether the work is done in Java, where the JIT needs time. */
    private boolean worksInJava() {
        return this != PYICEBERG && this != DUCKDB;
    }

    /** Commits, changes and maintenance run through so much code that the JIT takes longer over them. Making a history is warm-up enough. */
    Duration warmUp(Operation operation) {
        return Duration.ofSeconds(
                operation == Operation.COMMIT_HISTORY
                        ? 0
                        : operation.kind() == Operation.Kind.COMMITS
                                        || operation.kind() == Operation.Kind.MAINTENANCE
                                        || operation.kind() == Operation.Kind.REQUESTS
                                        || operation == Operation.UPSERT
                                        || operation == Operation.DELETE
                                ? 20
                                : worksInJava() || operation.kind() == Operation.Kind.SQL ? 5 : 1);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
