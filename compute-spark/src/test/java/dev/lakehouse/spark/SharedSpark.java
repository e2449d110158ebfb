package dev.lakehouse.spark;

import dev.lakehouse.core.Tools;
import dev.lakehouse.spark.driver.Address;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.iceberg.Snapshot;

/** One Spark Connect server for all the tests of a JVM, which stops with it. */
final class SharedSpark {
    /** Tests are too short to repay the optimizing compiler's work, and too small for 200 partitions. */
    static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m";

    private static final Address SERVER = Drivers.of(
                    launch().master("local[2]"), Path.of("target/shared-spark").toAbsolutePath())
            .address();

    private SharedSpark() {}

    static SparkCompute launch() {
        Path spark = Tools.find("spark");
        return SparkCompute.launch(spark.resolve("home"))
                .jars(spark.resolve("iceberg-jars"))
                .config("spark.driver.extraJavaOptions", QUICK_JVM)
                .config("spark.sql.shuffle.partitions", "2");
    }

    static SparkCompute compute() {
        return SparkCompute.connect(SERVER + "/;token=" + SERVER.token()).timeout(Duration.ofMinutes(1));
    }

    static boolean made(Snapshot snapshot) {
        return "spark".equals(snapshot.summary().get("engine-name"));
    }
}
