package dev.lakehouse.spi;

import dev.lakehouse.Lakehouse;
import java.util.ServiceLoader;

/** Opens lakehouses. {@code lakehouse-core} offers one through {@link ServiceLoader}. */
public interface LakehouseProvider {
    /** Opens the lakehouse that the settings describe. */
    Lakehouse open(LakehouseSettings settings);
}
