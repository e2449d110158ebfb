package dev.lakehouse.spark;

import dev.lakehouse.Compute;
import java.nio.file.Path;
import org.apache.iceberg.Snapshot;
import org.junit.jupiter.api.Tag;

/** It runs beside {@link SparkContractTest}, which is what it is for. */
@Tag("interop")
class EmbeddedContractTest extends ComputeContract {
    @Override
    Compute compute(Path readable) {
        return Compute.embedded().allowReading(readable);
    }

    @Override
    boolean made(Snapshot snapshot) {
        return !SharedSpark.made(snapshot);
    }
}
