package dev.lakehouse.benchmarks.iceberg;

import dev.lakehouse.benchmarks.trial.Job;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;

/** One thread's rows, a record at a time, with a commit each second. Another thread closes and commits each file, so that the first never waits. */
final class IcebergStream extends IcebergWrite {
    private static final int ROWS_BETWEEN_LOOKS_AT_THE_CLOCK = 1000;

    private final List<Record> records;

    IcebergStream(Job job) throws IOException {
        super(job);
        this.records = records();
    }

    @Override
    public long run(int repetition) {
        Table table = table();
        CompletableFuture<Long> committed = CompletableFuture.completedFuture(0L);
        for (int row = 0; row < records.size(); ) {
            DataWriter<Record> writer = newWriter(table);
            long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
            do {
                writer.write(records.get(row++));
            } while (row < records.size() && (row % ROWS_BETWEEN_LOOKS_AT_THE_CLOCK != 0 || System.nanoTime() < end));
            committed = committed.thenApplyAsync(before -> before + commit(table, writer));
        }
        return committed.join();
    }

    private static long commit(Table table, DataWriter<Record> writer) {
        try {
            writer.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        table.newFastAppend().appendFile(writer.toDataFile()).commit();
        return writer.toDataFile().recordCount();
    }
}
