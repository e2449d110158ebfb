package dev.lakehouse.core.lake;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.spi.LakehouseProvider;
import dev.lakehouse.spi.LakehouseSettings;
import java.util.ServiceLoader;

/** The provider that {@link ServiceLoader} finds. */
public final class EmbeddedProvider implements LakehouseProvider {
    /** For the service loader. */
    public EmbeddedProvider() {}

    @Override
    public Lakehouse open(LakehouseSettings settings) {
        return new EmbeddedLakehouse(Parts.open(settings));
    }
}
