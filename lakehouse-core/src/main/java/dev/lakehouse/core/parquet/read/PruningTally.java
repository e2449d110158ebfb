package dev.lakehouse.core.parquet.read;

import dev.lakehouse.ScanPlan;

/** Counts what each kind of pruning inside files has skipped. */
public final class PruningTally {
    public final Count statistics = new Count();
    public final Count dictionaries = new Count();
    public final Count bloomFilters = new Count();

    /** Counts rows, where the others count row groups. */
    public final Count pages = new Count();

    public void add(PruningTally other) {
        statistics.add(other.statistics.total, other.statistics.skipped);
        dictionaries.add(other.dictionaries.total, other.dictionaries.skipped);
        bloomFilters.add(other.bloomFilters.total, other.bloomFilters.skipped);
        pages.add(other.pages.total, other.pages.skipped);
    }

    /** One kind's count. */
    public static final class Count {
        private long total;
        private long skipped;

        /** Counts one thing, and returns whether it is skipped. */
        public boolean skipsIf(boolean skip) {
            add(1, skip ? 1 : 0);
            return skip;
        }

        public void add(long seen, long passedOver) {
            total += seen;
            skipped += passedOver;
        }

        public ScanPlan.Pruning toPruning() {
            return new ScanPlan.Pruning(total, skipped);
        }
    }
}
