package dev.lakehouse.spi;

import dev.lakehouse.ClusterSize;
import dev.lakehouse.Compute;
import dev.lakehouse.JobTiming;
import dev.lakehouse.LakeListener;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.MaintenancePolicy;
import dev.lakehouse.Metastore;
import dev.lakehouse.ProgressListener;
import dev.lakehouse.Storage;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a {@link Lakehouse.Builder} was told.
 *
 * @param clusterSize the sizes to use where the compute sets none
 * @param name the catalog name, or null if the user gave none
 * @param runAs the application's name, or null if the user gave none
 * @param workers how many jobs may run at once, or null if the user did not say
 * @param maintenance the policy of automatic maintenance, or null if that is off
 */
public record LakehouseSettings(
        Metastore metastore,
        Storage storage,
        Compute compute,
        ClusterSize clusterSize,
        @Nullable String name,
        @Nullable String runAs,
        boolean readOnly,
        boolean upgradeMetastore,
        ProgressListener progress,
        List<LakeListener> listeners,
        Clock clock,
        @Nullable Integer workers,
        JobTiming jobTiming,
        @Nullable MaintenancePolicy maintenance) {}
