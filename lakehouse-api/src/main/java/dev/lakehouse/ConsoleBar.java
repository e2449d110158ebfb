package dev.lakehouse;

import java.io.PrintStream;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Redraws one line of a terminal for each report. */
final class ConsoleBar implements ProgressListener {
    private static final int WIDTH = 24;

    private final PrintStream out;
    private final Map<String, Integer> reportsByTask = new HashMap<>();

    ConsoleBar(PrintStream out) {
        this.out = out;
    }

    @Override
    public synchronized void onProgress(Progress progress) {
        int reports = reportsByTask.merge(progress.task(), 1, Integer::sum);
        if (progress.finished()) {
            reportsByTask.remove(progress.task());
        }
        // Every call reports its start and its end. Only one that reports in between is long enough for a bar.
        if (reports > (progress.finished() ? 2 : 1)) {
            out.print("\r" + line(progress) + (progress.finished() ? System.lineSeparator() : ""));
            out.flush();
        }
    }

    private static String line(Progress progress) {
        String counts = String.format(Locale.ROOT, "%,d rows, %,.1f MB", progress.rows(), progress.bytes() / 1e6);
        long total = progress.totalRows().orElse(0);
        if (total == 0) {
            return progress.task() + "  " + counts;
        }
        double share = Math.min(1, (double) progress.rows() / total);
        int filled = (int) (share * WIDTH);
        return String.format(
                Locale.ROOT,
                "%s  [%s%s] %3d%%  %s",
                progress.task(),
                "#".repeat(filled),
                "-".repeat(WIDTH - filled),
                (int) (share * 100),
                counts);
    }
}
