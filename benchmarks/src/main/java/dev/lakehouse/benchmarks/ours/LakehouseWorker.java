package dev.lakehouse.benchmarks.ours;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.Rows;
import dev.lakehouse.benchmarks.data.Dataset;
import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.Operation.Kind;
import dev.lakehouse.benchmarks.trial.Timing;
import dev.lakehouse.benchmarks.trial.Trial;
import java.nio.file.Path;
import java.util.List;

/** Does the job in the folder that its one argument names. */
public final class LakehouseWorker {
    static final String TABLE = "bench.data";

    private LakehouseWorker() {}

    public static void main(String[] args) throws Exception {
        Job job = Job.in(Path.of(args[0]));
        Path folder = job.operation().kind() == Kind.READ ? job.table().folder() : job.folder();
        try (Lakehouse lake = Lakehouse.local(folder)) {
            Timing.runAndSave(job, trial(job, lake));
        }
    }

    private static Trial trial(Job job, Lakehouse lake) {
        Dataset data = job.dataset();
        return switch (job.operation()) {
            case LOAD -> new LakehouseAppend(job, lake, table -> table.append(data.rows()));
            case APPEND -> {
                Rows columns = columns(lake, data, data.type());
                yield new LakehouseAppend(job, lake, table -> table.append(columns));
            }
            case APPEND_RECORDS -> {
                List<?> records = data.rows().toList();
                yield new LakehouseAppend(job, lake, table -> table.append(records));
            }
            case SCAN -> LakehouseReads.batches(lake.table(TABLE));
            case SCAN_RECORDS -> LakehouseReads.records(lake.table(TABLE), data.type());
            case SCAN_FILTERED -> LakehouseReads.filtered(lake.table(TABLE));
            case LOOKUP -> LakehouseReads.lookup(lake.table(TABLE));
            default -> throw job.unsupported();
        };
    }

    private static <T> Rows columns(Lakehouse lake, Dataset data, Class<T> type) {
        return lake.rows(type, data.rows().map(type::cast).toList()).cache();
    }
}
