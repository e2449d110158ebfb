package dev.lakehouse.benchmarks.spark;

import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.SqlTrial;
import dev.lakehouse.benchmarks.trial.Timing;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/** Spark's SQL on our tables, which it registers in a catalog of its own. */
public final class SparkQueries {
    private SparkQueries() {}

    /** Does the job in the folder that its one argument names. */
    public static void main(String[] args) throws Exception {
        Job job = Job.in(Path.of(args[0]));
        SparkSession spark = LocalSpark.open(job.folder());
        try {
            spark.conf().set("spark.sql.datetime.java8API.enabled", true);
            spark.sql("create namespace bench");
            SqlTrial.tables(job)
                    .forEach((name, metadata) ->
                            spark.sql("call lake.system.register_table('" + name + "', '" + metadata + "')"));
            Timing.runAndSave(
                    job,
                    new SqlTrial(
                            job,
                            query -> spark.sql(query).collectAsList().stream()
                                    .<List<?>>map(row -> IntStream.range(0, row.size())
                                            .mapToObj(row::get)
                                            .toList())
                                    .toList()));
        } finally {
            spark.stop();
        }
    }
}
