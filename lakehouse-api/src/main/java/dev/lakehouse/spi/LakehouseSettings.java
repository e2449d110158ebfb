package dev.lakehouse.spi;

import dev.lakehouse.Compute;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Metastore;
import dev.lakehouse.ProgressListener;
import dev.lakehouse.Storage;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a {@link Lakehouse.Builder} was told.
 *
 * @param name the catalog name, or null if the user gave none
 */
public record LakehouseSettings(
        Metastore metastore,
        Storage storage,
        Compute compute,
        @Nullable String name,
        boolean readOnly,
        boolean upgradeMetastore,
        ProgressListener progress) {}
