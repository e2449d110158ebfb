package dev.lakehouse.spark.driver;

import dev.lakehouse.InvalidInputException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** A Spark distribution on this machine, and the environment that its scripts run in. */
record Installation(Path home, Map<String, String> environment) {
    Installation {
        if (!Files.isRegularFile(home.resolve("bin/spark-submit")) || !Files.isDirectory(home.resolve("jars"))) {
            throw new InvalidInputException(home + " is not a Spark installation: it lacks bin/spark-submit or jars."
                    + " Give SparkCompute.launch(...) the folder of an unpacked Spark 4.1.");
        }
    }

    /** Returns what {@code spark-defaults.conf} says. */
    Map<String, String> defaults() throws IOException {
        Path file = conf("spark-defaults.conf");
        Properties read = new Properties();
        if (Files.isRegularFile(file)) {
            try (Reader reader = new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8)) {
                read.load(reader);
            }
        }
        Map<String, String> defaults = new HashMap<>();
        read.stringPropertyNames()
                .forEach(key -> defaults.put(key, read.getProperty(key).strip()));
        return defaults;
    }

    /** Whether the scripts may put jars on the class path that no setting names. */
    boolean extendsClassPath() throws IOException {
        Path script = conf("spark-env.sh");
        return environment.containsKey("SPARK_DIST_CLASSPATH")
                || (Files.isRegularFile(script)
                        && Files.readString(script, StandardCharsets.ISO_8859_1).contains("SPARK_DIST_CLASSPATH"));
    }

    private Path conf(String name) {
        String folder = environment.getOrDefault("SPARK_CONF_DIR", "");
        return (folder.isEmpty() ? home.resolve("conf") : Path.of(folder)).resolve(name);
    }

    /** Leaves out the environment, which may hold secrets. */
    @Override
    public String toString() {
        return home.toString();
    }
}
