package dev.lakehouse.interop;

import dev.lakehouse.core.Programs;
import dev.lakehouse.core.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spark's SQL shell, in a JVM of its own. */
final class Spark {
    private static final String CATALOG = "spark.sql.catalog.lakehouse";

    private Spark() {}

    /** Works on the SQLite catalog of the lakehouse in {@code folder/lake}. */
    static List<String> run(Path folder, List<String> statements) throws IOException {
        return run(
                folder,
                Map.of(
                        "type",
                        "jdbc",
                        "uri",
                        "jdbc:sqlite:lake/catalog.db",
                        "warehouse",
                        folder.resolve("spark").toString()),
                List.of(),
                statements);
    }

    /** Returns the lines that the statements printed. {@code tools} are further folders of jars. */
    static List<String> run(Path folder, Map<String, String> catalog, List<Path> tools, List<String> statements)
            throws IOException {
        Path spark = Tools.find("spark");
        Path script = Files.writeString(folder.resolve("script.sql"), String.join(";\n", statements) + ";\n");
        List<String> command = new ArrayList<>(List.of(
                "env",
                "SPARK_HOME=" + spark.resolve("home"),
                "JAVA_HOME=" + System.getProperty("java.home"),
                "SPARK_LOCAL_IP=127.0.0.1",
                spark.resolve("home/bin/spark-sql").toString()));
        for (String setting : List.of(
                "spark.master=local[2]",
                "spark.ui.enabled=false",
                "spark.driver.host=127.0.0.1",
                "spark.driver.memory=2g",
                "spark.driver.extraClassPath="
                        + Stream.concat(Stream.of(spark.resolve("iceberg-jars")), tools.stream())
                                .map(jars -> jars + "/*")
                                .collect(Collectors.joining(":")),
                "spark.sql.catalogImplementation=in-memory",
                "spark.sql.session.timeZone=UTC",
                "spark.sql.iceberg.vectorization.enabled=true",
                "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                "spark.sql.defaultCatalog=lakehouse",
                CATALOG + "=org.apache.iceberg.spark.SparkCatalog")) {
            command.addAll(List.of("--conf", setting));
        }
        catalog.forEach((key, value) -> command.addAll(List.of("--conf", CATALOG + "." + key + "=" + value)));
        command.addAll(List.of("-f", script.toString()));
        return Programs.run(folder, command);
    }
}
