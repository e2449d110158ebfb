package dev.lakehouse.benchmarks;

import static dev.lakehouse.benchmarks.Contestant.LAKEHOUSE;

import dev.lakehouse.benchmarks.Contest.Entry;
import dev.lakehouse.benchmarks.trial.HeapUse;
import dev.lakehouse.benchmarks.trial.Operation;
import dev.lakehouse.benchmarks.trial.Result;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/**
 * How a case came out, as a line of the report. What was not run shows as a dash.
 *
 * @param referenceBytes for a write, the size of Iceberg Java's table
 */
record Standing(Case benchmark, List<Entry> entries, OptionalLong referenceBytes) {
    private static final String COLUMNS = "%-26s %9s  %-14s %9s %7s %6s  %-6s %13s %11s  %s";
    private static final String ABSENT = "-";

    static String header() {
        return format(
                COLUMNS,
                "case",
                "ours",
                "best-peer-name",
                "best-peer",
                "ratio",
                "goal",
                "result",
                "heap/start-MB",
                "requests",
                "bytes, or rate and p99");
    }

    String line() {
        return format(
                COLUMNS,
                benchmark.name(),
                ours().map(Standing::seconds).orElse(ABSENT),
                bestPeer().map(peer -> peer.contestant().toString()).orElse(ABSENT),
                bestPeer().map(peer -> seconds(peer.result())).orElse(ABSENT),
                speedup().map(ratio -> format("%.2fx", ratio)).orElse(ABSENT),
                benchmark.goal().equals(Goal.NONE)
                        ? ABSENT
                        : format("%.2fx", benchmark.goal().speedup()),
                speedup().map(this::verdict).orElse(ABSENT),
                ours().flatMap(Result::heap).map(Standing::megabytes).orElse(ABSENT),
                benchmark.onS3() ? requests(ourEntry()) + "/" + requests(bestPeer()) : ABSENT,
                benchmark.operation().kind() == Operation.Kind.REQUESTS
                        ? entries.stream().map(entry -> rate(entry.result())).collect(Collectors.joining(" against "))
                        : bytesRatio().map(this::bytes).orElse(ABSENT));
    }

    private Optional<Entry> ourEntry() {
        return entries.stream().filter(entry -> entry.contestant() == LAKEHOUSE).findFirst();
    }

    private Optional<Result> ours() {
        return ourEntry().map(Entry::result);
    }

    private static String requests(Optional<Entry> entry) {
        return entry.map(timed -> String.valueOf(timed.requests().orElseThrow()))
                .orElse(ABSENT);
    }

    private Optional<Entry> bestPeer() {
        return entries.stream()
                .filter(entry -> entry.contestant() != LAKEHOUSE)
                .min(Comparator.comparingDouble(entry -> entry.result().median()));
    }

    private Optional<Double> speedup() {
        return ours().flatMap(ours -> bestPeer().map(peer -> peer.result().median() / ours.median()));
    }

    private Optional<Double> bytesRatio() {
        return ours().flatMap(Result::written)
                .filter(table -> referenceBytes.isPresent())
                .map(table -> (double) table.bytes() / referenceBytes.orElseThrow());
    }

    private String verdict(double speedup) {
        Goal goal = benchmark.goal();
        return speedup >= goal.speedup() && bytesRatio().orElse(0.0) <= goal.bytesRatio() ? "ok" : "SHORT";
    }

    private String bytes(double ratio) {
        Goal goal = benchmark.goal();
        return format("%.3f", ratio) + (goal.limitsBytes() ? " (goal " + goal.bytesRatio() + ")" : "");
    }

    private static String rate(Result result) {
        return format(
                "%.0f/s, p99 %.1f ms",
                (double) result.rows() / result.seconds().size() / result.median(),
                1000 * result.p99().orElseThrow());
    }

    private static String seconds(Result result) {
        return format("%.4fs", result.median());
    }

    private static String megabytes(HeapUse heap) {
        return (heap.peak() >> 20) + "/" + (heap.before() >> 20);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
