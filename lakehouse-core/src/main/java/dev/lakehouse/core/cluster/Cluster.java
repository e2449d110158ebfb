package dev.lakehouse.core.cluster;

import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.maintenance.Maintainer;
import dev.lakehouse.core.read.ReadContext;
import dev.lakehouse.core.sql.SqlEngine;
import dev.lakehouse.spi.LakehouseSettings;
import dev.lakehouse.spi.Store;
import java.util.Optional;
import java.util.ServiceLoader;

/** One lakehouse's use of a cluster. It is thread-safe. */
public interface Cluster extends AutoCloseable {
    /** A module offers one through {@link ServiceLoader}. */
    interface Provider {
        /** Neither checks nor starts anything. It is empty if the settings' compute is another module's. */
        Optional<Cluster> open(LakehouseSettings settings, Store storage, ReadContext reads);
    }

    static Cluster of(LakehouseSettings settings, Store storage, ReadContext reads) {
        return ServiceLoader.load(Provider.class, settings.compute().getClass().getClassLoader()).stream()
                .flatMap(provider -> provider.get().open(settings, storage, reads).stream())
                .findFirst()
                .orElseThrow(() ->
                        new UnsupportedFeatureException("No module on the classpath runs " + settings.compute() + "."));
    }

    /** Returns once the cluster is known to work. It has to be closed even if this fails. */
    void start();

    SqlEngine sql(SqlEngine.Host host);

    Maintainer maintainer();

    @Override
    void close();
}
