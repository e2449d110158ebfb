package dev.lakehouse.benchmarks.ours;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.TableMaintenance;
import dev.lakehouse.benchmarks.data.Checksum;
import dev.lakehouse.benchmarks.trial.Folders;
import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.MaintenanceTrial;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Our maintenance, each time in a new lakehouse. It returns the number of files that it rewrote or deleted. */
final class LakehouseMaintenance extends MaintenanceTrial {
    private final @Nullable Lakehouse lasting;
    private @Nullable Lakehouse lake;

    /** A {@code lasting} lakehouse serves every repetition, so that its Spark stays warm. */
    LakehouseMaintenance(Job job, @Nullable Lakehouse lasting) throws IOException {
        super(job);
        this.lasting = lasting;
    }

    @Override
    protected void drop() {
        if (lasting != null) {
            lasting.dropTable(LakehouseWorker.TABLE);
        } else if (lake != null) {
            lake.close();
        }
    }

    @Override
    protected void register(String metadataLocation) throws IOException {
        lake = lasting != null
                ? lasting
                : Lakehouse.local(Folders.empty(job.folder().resolve("lake")));
        lake.registerTable(LakehouseWorker.TABLE, metadataLocation).takeOwnership();
    }

    private LakeTable table() {
        return requireNonNull(lake).table(LakehouseWorker.TABLE);
    }

    @Override
    public long run(int repetition) {
        TableMaintenance maintenance = table().maintenance();
        TableMaintenance.Compaction compaction = maintenance.compact().targetFileSize(TARGET_FILE_BYTES);
        return switch (job.operation()) {
            case COMPACT -> compaction.run().filesRemoved();
            case SORT ->
                compaction.sortBy(SORT_COLUMNS.toArray(String[]::new)).run().filesRemoved();
            case Z_ORDER ->
                compaction.zOrderBy(SORT_COLUMNS.toArray(String[]::new)).run().filesRemoved();
            case EXPIRE ->
                maintenance
                        .expireSnapshots()
                        .olderThan(Duration.ZERO)
                        .run()
                        .removed()
                        .files();
            case REMOVE_ORPHANS -> maintenance.removeOrphans().run().files();
            default -> throw job.unsupported();
        };
    }

    @Override
    protected void checkRows(Checksum checksum) throws Exception {
        LakehouseReads.records(table(), job.dataset().type()).check(0, checksum);
    }
}
