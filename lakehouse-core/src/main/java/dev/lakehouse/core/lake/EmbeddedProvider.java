package dev.lakehouse.core.lake;

import dev.lakehouse.LakeManifest;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.core.config.Plan;
import dev.lakehouse.spi.LakehouseProvider;
import dev.lakehouse.spi.LakehouseSettings;
import java.util.ServiceLoader;

/** The provider that {@link ServiceLoader} finds. */
public final class EmbeddedProvider implements LakehouseProvider {
    /** For the service loader. */
    public EmbeddedProvider() {}

    @Override
    public Lakehouse open(LakehouseSettings settings) {
        return EmbeddedLakehouse.open(settings);
    }

    @Override
    public void configure(Lakehouse.Builder builder, LakeManifest manifest) {
        Plan.of(manifest).applyTo(builder);
    }
}
