package dev.lakehouse.benchmarks.iceberg;

import dev.lakehouse.benchmarks.trial.Job;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/** One append: a file for each processor, written at once, and one commit. */
final class IcebergAppend extends IcebergWrite {
    private final List<Record> records;

    IcebergAppend(Job job) throws IOException {
        super(job);
        this.records = records();
    }

    @Override
    public long run(int repetition) {
        Table table = table();
        int parts = Runtime.getRuntime().availableProcessors();
        List<DataFile> files = IntStream.range(0, parts)
                .parallel()
                .mapToObj(part -> write(table, records.subList(start(part, parts), start(part + 1, parts))))
                .toList();
        AppendFiles append = table.newFastAppend();
        files.forEach(append::appendFile);
        append.commit();
        return files.stream().mapToLong(DataFile::recordCount).sum();
    }

    private int start(int part, int parts) {
        return (int) ((long) records.size() * part / parts);
    }
}
