package dev.lakehouse.spark.driver;

import dev.lakehouse.ClusterSize;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about a driver to start. Paths are absolute.
 *
 * @param jars files, and folders of jars
 * @param size wins over {@code config}
 * @param manifestSize yields to {@code config}
 */
public record Launch(
        Path home,
        Master master,
        List<Path> jars,
        ClusterSize size,
        Map<String, String> config,
        ClusterSize manifestSize,
        @Nullable Path logFile) {
    /** Leaves out the settings, which may be secrets. */
    @Override
    public String toString() {
        return "Spark in " + home + " on " + master;
    }
}
