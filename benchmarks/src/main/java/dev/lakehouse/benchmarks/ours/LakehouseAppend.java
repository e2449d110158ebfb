package dev.lakehouse.benchmarks.ours;

import static dev.lakehouse.benchmarks.ours.LakehouseWorker.TABLE;

import dev.lakehouse.Commit;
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
import java.util.function.Function;

/** One append to a new table. */
final class LakehouseAppend implements Trial {
    private final Job job;
    private final Lakehouse lake;
    private final Function<LakeTable, Commit> append;
    private long bytes;

    LakehouseAppend(Job job, Lakehouse lake, Function<LakeTable, Commit> append) {
        this.job = job;
        this.lake = lake;
        this.append = append;
    }

    @Override
    public void prepare() throws IOException {
        if (lake.tableExists(TABLE)) {
            Path folder = Path.of(lake.table(TABLE).location().replaceFirst("^file:", ""));
            lake.dropTable(TABLE);
            Folders.delete(folder);
        }
        lake.newTable(TABLE).schema(job.dataset().type()).create();
    }

    @Override
    public long run(int repetition) {
        Commit commit = append.apply(lake.table(TABLE));
        bytes = commit.addedBytes();
        return commit.addedRows();
    }

    @Override
    public void check(int repetition, Checksum checksum) throws Exception {
        LakehouseReads.records(lake.table(TABLE), job.dataset().type()).check(repetition, checksum);
    }

    @Override
    public Optional<StoredTable> written() {
        return Optional.of(new StoredTable(job.folder(), lake.table(TABLE).metadataLocation(), bytes));
    }
}
