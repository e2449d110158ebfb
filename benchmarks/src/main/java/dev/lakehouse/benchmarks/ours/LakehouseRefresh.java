package dev.lakehouse.benchmarks.ours;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Pipeline;
import dev.lakehouse.benchmarks.data.Checksum;
import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.Operation;
import dev.lakehouse.benchmarks.trial.Trial;

/** A run of a pipeline of one step, after rows have been appended to its source. Each repetition starts from a new target. */
final class LakehouseRefresh implements Trial {
    private static final String TARGET = "bench.made";
    private static final int ONE_IN = 100;

    private final Job job;
    private final Lakehouse lake;
    private final LakeTable source;
    private final Pipeline pipeline;
    private final boolean inFull;
    private final long before;
    private final long after;

    /** The new rows are later versions of every hundredth row, and so fall into every part of the table. */
    LakehouseRefresh(Job job, Lakehouse lake, boolean inFull) {
        this.job = job;
        this.lake = lake;
        this.inFull = inFull;
        this.source = lake.newTable(LakehouseWorker.TABLE)
                .schema(job.dataset().type())
                .create();
        this.before = source.append(job.dataset().rows()).snapshotId();
        this.after = source.append(lake.sql(
                        "select * replace (l_receiptdate + 1 as l_receiptdate) from bench.data where l_partkey % ? = 0",
                        ONE_IN))
                .snapshotId();
        this.pipeline = lake.newPipeline("bench")
                .query(
                        TARGET,
                        job.operation() == Operation.REFRESH
                                ? "select * replace (upper(l_comment) as l_comment) from bench.data where l_quantity > 5"
                                : "from bench.data qualify row_number() over (partition by l_orderkey, l_linenumber order by l_receiptdate desc) = 1");
    }

    @Override
    public void prepare() {
        if (lake.tableExists(TARGET)) {
            lake.table(TARGET).maintenance().purge().run();
        }
        source.iceberg().manageSnapshots().setCurrentSnapshot(before).commit();
        pipeline.run();
        source.iceberg().manageSnapshots().setCurrentSnapshot(after).commit();
    }

    @Override
    public long run(int repetition) {
        return (inFull ? pipeline.recompute() : pipeline.run()).steps().size();
    }

    @Override
    public void check(int repetition, Checksum checksum) throws Exception {
        LakehouseReads.records(lake.table(TARGET), job.dataset().type()).check(repetition, checksum);
    }
}
