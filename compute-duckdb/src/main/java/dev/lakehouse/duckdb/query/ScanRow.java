package dev.lakehouse.duckdb.query;

import dev.lakehouse.Filter;
import dev.lakehouse.ScanPlan;
import java.util.List;

/** A row of EXPLAIN. */
record ScanRow(
        String table, List<String> columns, String filter, long filesRead, long filesSkipped, long manifestsSkipped) {
    static ScanRow of(ScanPlan plan) {
        return new ScanRow(
                plan.table(),
                plan.columns(),
                plan.filter().orElse(Filter.all()).toString(),
                plan.files().kept(),
                plan.files().skipped(),
                plan.manifests().skipped());
    }
}
