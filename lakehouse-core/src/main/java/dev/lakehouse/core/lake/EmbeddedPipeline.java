package dev.lakehouse.core.lake;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Job;
import dev.lakehouse.LakeLoad;
import dev.lakehouse.MaintenanceResult.Refreshed;
import dev.lakehouse.Pipeline;
import dev.lakehouse.QualityRule;
import dev.lakehouse.core.jobs.GuardedJobs;
import dev.lakehouse.core.load.LoadBuilder;
import dev.lakehouse.core.load.LoadSettings;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.pipeline.Blueprint;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The {@link Pipeline} of this library. It only collects steps, and delegates. */
final class EmbeddedPipeline implements Pipeline {
    private final EmbeddedLakehouse lake;
    private final Blueprint blueprint;

    EmbeddedPipeline(EmbeddedLakehouse lake, Blueprint blueprint) {
        this.lake = lake;
        this.blueprint = blueprint;
    }

    @Override
    public Pipeline load(String table, UnaryOperator<LakeLoad> options) {
        return with(
                table,
                null,
                LoadBuilder.settingsOf(options.apply(lake.newLoad(table)).onlyNewFiles()));
    }

    @Override
    public Pipeline query(String table, String query) {
        return with(table, requireNonNull(query, "query"), null);
    }

    private Pipeline with(String table, @Nullable String query, @Nullable LoadSettings load) {
        String name = Identifiers.checkNew(Identifiers.table(table)).toString();
        return new EmbeddedPipeline(lake, blueprint.with(new Blueprint.Step(name, query, load, List.of())));
    }

    @Override
    public Pipeline expect(QualityRule.Expectation... expectations) {
        return new EmbeddedPipeline(lake, blueprint.expecting(List.of(expectations)));
    }

    @Override
    public Refreshed run() {
        return lake.run(blueprint, false);
    }

    @Override
    public Refreshed recompute() {
        return lake.run(blueprint, true);
    }

    @Override
    public Job<Refreshed> submit() {
        return jobs().submit(blueprint);
    }

    @Override
    public Schedule schedule(Duration interval) {
        return jobs().schedule(blueprint, interval);
    }

    private GuardedJobs jobs() {
        lake.parts().checkWritable();
        return lake.parts().guardedJobs();
    }

    @Override
    public String toString() {
        return "Pipeline " + blueprint.name() + " of "
                + blueprint.steps().stream().map(Blueprint.Step::table).toList();
    }
}
