package dev.lakehouse.benchmarks.iceberg;

import dev.lakehouse.benchmarks.data.Checksum;
import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.SmallAppends;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.CommitFailedException;

/** Many small appends, each with a file and a commit of its own, with Iceberg's default settings. */
final class IcebergCommits extends IcebergWrite {
    private final SmallAppends<Record> appends;
    private final Queue<DataFile> failed = new ConcurrentLinkedQueue<>();

    IcebergCommits(Job job) throws IOException {
        super(job);
        this.appends = new SmallAppends<>(job, row -> GenericRecords.of(row, schema.asStruct()));
    }

    @Override
    public long run(int repetition) {
        failed.clear();
        ThreadLocal<Table> tables = ThreadLocal.withInitial(this::table);
        return appends.run(repetition, rows -> {
            DataFile file = write(tables.get(), rows);
            try {
                tables.get().newAppend().appendFile(file).commit();
            } catch (CommitFailedException outOfRetries) {
                failed.add(file);
            }
        });
    }

    /** Commits that failed are made good here, outside the timing, so that the answers can be compared. */
    @Override
    public void check(int repetition, Checksum checksum) throws Exception {
        System.err.println("  iceberg-java failed " + failed.size() + " commits in its last repetition");
        AppendFiles again = table().newAppend();
        failed.forEach(again::appendFile);
        again.commit();
        super.check(repetition, checksum);
    }
}
