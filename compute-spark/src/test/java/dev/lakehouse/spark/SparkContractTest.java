package dev.lakehouse.spark;

import dev.lakehouse.Compute;
import java.nio.file.Path;
import org.apache.iceberg.Snapshot;
import org.junit.jupiter.api.Tag;

@Tag("interop")
class SparkContractTest extends ComputeContract {
    @Override
    Compute compute(Path readable) {
        return SharedSpark.compute().allowReading(readable.toString());
    }

    @Override
    boolean made(Snapshot snapshot) {
        return SharedSpark.made(snapshot);
    }
}
