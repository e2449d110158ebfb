package dev.lakehouse.benchmarks.ours;

import static dev.lakehouse.benchmarks.ours.LakehouseWorker.TABLE;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.benchmarks.data.Checksum;
import dev.lakehouse.benchmarks.trial.Folders;
import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.StoredTable;
import dev.lakehouse.benchmarks.trial.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A write to a new table in each repetition. */
final class LakehouseAppend implements Trial {
    private final Job job;
    private final Lakehouse lake;
    private final Write write;

    /** Writes to the table, and returns the number of rows. */
    interface Write {
        long run(LakeTable table, int repetition);
    }

    LakehouseAppend(Job job, Lakehouse lake, Write write) {
        this.job = job;
        this.lake = lake;
        this.write = write;
    }

    static Path folderOf(LakeTable table) {
        return Path.of(table.location().replaceFirst("^file:", ""));
    }

    @Override
    public void prepare() throws IOException {
        if (lake.tableExists(TABLE)) {
            Path folder = folderOf(lake.table(TABLE));
            lake.dropTable(TABLE);
            // In a bucket, the files stay until the run ends.
            if (job.bucket().isEmpty()) {
                Folders.delete(folder);
            }
        }
        lake.newTable(TABLE).schema(job.dataset().type()).create();
    }

    @Override
    public long run(int repetition) {
        return write.run(lake.table(TABLE), repetition);
    }

    @Override
    public void check(int repetition, Checksum checksum) throws Exception {
        LakehouseReads.records(lake.table(TABLE), job.dataset().type()).check(repetition, checksum);
    }

    @Override
    public Optional<StoredTable> written() {
        long bytes = lake.table(TABLE)
                .currentSnapshot()
                .map(snapshot -> Long.valueOf(snapshot.summary().getOrDefault("total-files-size", "0")))
                .orElse(0L);
        return Optional.of(new StoredTable(job.folder(), lake.table(TABLE).metadataLocation(), bytes));
    }
}
