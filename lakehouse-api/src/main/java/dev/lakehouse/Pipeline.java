package dev.lakehouse;

import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * Tables that are made from files and from one another. Immutable: each step returns a longer copy. The order of the steps
 * follows from what they read.
 *
 * <pre>{@code
 * lake.newPipeline("shop")
 *         .load("bronze.orders", load -> load.from("landing/"))
 *         .query("silver.orders", "select * from bronze.orders where total > 0")
 *         .query("gold.revenue", "select day, sum(total) as revenue from silver.orders group by day")
 *         .run();
 * }</pre>
 */
public interface Pipeline {
    /** Adds a table that takes each new file once. {@code options} names the files, and does not run the load. */
    Pipeline load(String table, UnaryOperator<LakeLoad> options);

    /** Adds a table that holds the rows of a query. */
    Pipeline query(String table, String query);

    /** Sets expectations on the table of the last step, before that is written. */
    Pipeline expect(QualityRule.Expectation... expectations);

    /**
     * Brings each table up to date, in a commit of its own. If a step fails, those before it stay done.
     *
     * @throws InvalidInputException before anything is written, if steps read one another in a cycle
     */
    MaintenanceResult.Refreshed run();

    /** Runs every query over all its rows, whether or not it is stale. */
    MaintenanceResult.Refreshed recompute();

    /** Queues a run, which a worker makes with the application's rights. */
    Job<MaintenanceResult.Refreshed> submit();

    /**
     * Queues a run now and then at intervals, until the schedule or this lakehouse is closed. Processes that schedule
     * pipelines of one name share the runs.
     */
    Schedule schedule(Duration interval);

    /** The queuing of a pipeline's runs by this process. */
    interface Schedule extends AutoCloseable {
        /** Queues no more runs. One that is queued already goes on. */
        @Override
        void close();
    }
}
