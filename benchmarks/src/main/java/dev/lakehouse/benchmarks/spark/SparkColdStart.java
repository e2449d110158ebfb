package dev.lakehouse.benchmarks.spark;

import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Spark's first program: it creates a table in the folder that its argument names, appends, and prints the rows. */
public final class SparkColdStart {
    private SparkColdStart() {}

    public static void main(String[] args) {
        SparkSession spark = LocalSpark.open(Path.of(args[0]));
        try {
            spark.sql("create table bench.people (id bigint not null, name string) using iceberg");
            spark.sql("insert into bench.people values (1, 'ada'), (2, 'bob'), (3, 'eve')");
            for (Row person : spark.table("bench.people").collectAsList()) {
                System.out.println("row " + person.getLong(0) + " " + person.getString(1));
            }
        } finally {
            spark.stop();
        }
    }
}
