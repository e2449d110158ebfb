package dev.lakehouse.spark;

import dev.lakehouse.core.cluster.Cluster;
import dev.lakehouse.core.read.ReadContext;
import dev.lakehouse.spi.LakehouseSettings;
import dev.lakehouse.spi.Store;
import java.util.Optional;
import java.util.ServiceLoader;

/** The provider that {@link ServiceLoader} finds. */
public final class SparkProvider implements Cluster.Provider {
    /** For the service loader. */
    public SparkProvider() {}

    @Override
    public Optional<Cluster> open(LakehouseSettings settings, Store storage, ReadContext reads) {
        return settings.compute() instanceof SparkCompute spark
                ? Optional.of(new SparkCluster(spark, settings, storage, reads))
                : Optional.empty();
    }
}
