package dev.lakehouse;

import java.io.PrintStream;

/**
 * Hears how appends, loads and scans are going: on the calling thread, after the first batch, then at most ten times a
 * second, and once at the end. An exception from it fails the call, and nothing is committed.
 */
@FunctionalInterface
public interface ProgressListener {
    /** Draws a bar on standard error for each call that is not over at once. */
    static ProgressListener console() {
        return console(System.err);
    }

    /** Draws the bar on the given stream. */
    static ProgressListener console(PrintStream out) {
        return new ConsoleBar(out);
    }

    /** Takes one report. */
    void onProgress(Progress progress);
}
