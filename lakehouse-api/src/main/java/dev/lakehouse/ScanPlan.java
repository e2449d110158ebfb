package dev.lakehouse;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a scan reads and what it skips. Each level counts only what the levels above it kept. {@link #toString()} lays it
 * out for people.
 *
 * @param snapshotId absent if the table has never been written
 * @param manifests skipped by their partition ranges
 * @param files skipped by their partition and column bounds
 * @param rowGroupsByStatistics skipped by their column bounds
 * @param rowGroupsByDictionary skipped because no dictionary entry matches
 * @param rowGroupsByBloomFilter skipped because a bloom filter rules the values out
 * @param rowsByPageIndex rows skipped by the bounds of their pages
 */
public record ScanPlan(
        String table,
        OptionalLong snapshotId,
        List<String> columns,
        Optional<Filter> filter,
        Pruning manifests,
        Pruning files,
        Pruning rowGroupsByStatistics,
        Pruning rowGroupsByDictionary,
        Pruning rowGroupsByBloomFilter,
        Pruning rowsByPageIndex) {

    /** How many things one level looked at, and how many of them it skipped. */
    public record Pruning(long total, long skipped) {
        /** Returns how many are left to read. */
        public long kept() {
            return total - skipped;
        }
    }

    @Override
    public String toString() {
        return String.join(
                "\n",
                "Scan of " + table
                        + (snapshotId.isPresent() ? " at snapshot " + snapshotId.getAsLong() : ", which is empty"),
                "  columns: " + String.join(", ", columns),
                "  filter:  " + filter.map(Filter::toString).orElse("none"),
                line("manifests", manifests),
                line("files", files),
                line("row groups, by statistics", rowGroupsByStatistics),
                line("row groups, by dictionary", rowGroupsByDictionary),
                line("row groups, by bloom filter", rowGroupsByBloomFilter),
                line("rows, by page index", rowsByPageIndex));
    }

    private static String line(String level, Pruning pruning) {
        return String.format(
                Locale.ROOT, "  %-28s %,d of %,d skipped", level + ":", pruning.skipped(), pruning.total());
    }
}
