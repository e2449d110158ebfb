package dev.lakehouse.spark;

import dev.lakehouse.ClusterSize;
import dev.lakehouse.Compute;
import dev.lakehouse.JobTiming;
import dev.lakehouse.Metastore;
import dev.lakehouse.Storage;
import dev.lakehouse.spark.driver.Driver;
import dev.lakehouse.spi.LakehouseSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;

/** Makes drivers without a lakehouse, and finds what they leave. */
final class Drivers {
    private Drivers() {}

    static Driver of(SparkCompute compute, Path spill) {
        return of(compute, spill, ClusterSize.UNSET);
    }

    static Driver of(SparkCompute compute, Path spill, ClusterSize size) {
        return compute.local(Compute.embedded().spillFolder(spill))
                .newDriver(new LakehouseSettings(
                        Metastore.sqlite(spill.resolve("unused.db")),
                        Storage.local(spill.resolve("unused")),
                        compute,
                        size,
                        null,
                        null,
                        false,
                        false,
                        report -> {},
                        List.of(),
                        Clock.systemUTC(),
                        null,
                        JobTiming.defaults(),
                        null));
    }

    /** Returns the processes, of any parent, that work for drivers in a spill folder. */
    static List<ProcessHandle> processes(Path spill) {
        return ProcessHandle.allProcesses()
                .filter(process -> commandLine(process).contains(spill + "/"))
                .toList();
    }

    static String commandLine(ProcessHandle process) {
        return process.info().commandLine().orElse("");
    }

    static List<Path> folders(Path spill) throws IOException {
        try (Stream<Path> all = Files.exists(spill) ? Files.list(spill) : Stream.empty()) {
            return all.toList();
        }
    }
}
