package dev.lakehouse.benchmarks.trial;

import dev.lakehouse.benchmarks.data.Checksum;
import dev.lakehouse.benchmarks.data.Queries;
import dev.lakehouse.benchmarks.data.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Some queries, each given as text and read to its end. A repetition takes the geometric mean of their times. */
public final class SqlTrial implements Trial {
    private final IntFunction<List<String>> queries;
    private final Engine engine;
    private double meanSeconds;

    /** Runs a query, and gives each row's values. */
    public interface Engine {
        List<List<?>> run(String query) throws Exception;
    }

    public SqlTrial(Job job, Engine engine) {
        List<String> tpch = Tpch.queries();
        this.engine = engine;
        this.queries = repetition -> switch (job.operation()) {
            case SQL -> tpch;
            case SQL_SELECTIVE -> List.of(Queries.oneDay(repetition));
            case SQL_TRIVIAL -> List.of(Queries.oneNation(repetition));
            default -> throw job.unsupported();
        };
    }

    /** Returns where the metadata of each table of a job's lakehouse is, by the table's name. */
    public static Map<String, String> tables(Job job) throws IOException {
        return Files.readAllLines(list(job.table().folder())).stream()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    /** Saves what {@link #tables} reads. */
    public static void saveTables(Path folder, Map<String, String> tables) throws IOException {
        Files.write(
                list(folder), tables.entrySet().stream().map(Object::toString).toList());
    }

    private static Path list(Path folder) {
        return folder.resolve("tables");
    }

    @Override
    public long run(int repetition) throws Exception {
        List<String> all = queries.apply(repetition);
        long rows = 0;
        double logarithms = 0;
        for (String query : all) {
            long start = System.nanoTime();
            rows += engine.run(query).size();
            logarithms += Math.log((System.nanoTime() - start) / 1e9);
        }
        meanSeconds = Math.exp(logarithms / all.size());
        return rows;
    }

    @Override
    public double score(double seconds) {
        return meanSeconds;
    }

    /** Engines differ in the types of sums and averages, so numbers count in hundredths. */
    @Override
    public void check(int repetition, Checksum checksum) throws Exception {
        for (String query : queries.apply(repetition)) {
            for (List<?> row : engine.run(query)) {
                List<?> plain = row.stream()
                        .map(value -> value instanceof Number number
                                ? (Object) Math.round(number.doubleValue() * 100)
                                : String.valueOf(value))
                        .toList();
                checksum.addRow(1, column -> plain);
            }
        }
    }
}
