package dev.lakehouse.core.flow;

import dev.lakehouse.Progress;
import dev.lakehouse.ProgressListener;
import dev.lakehouse.core.column.StructVector;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;

/** Counts the rows of one call and tells the listener, on the calling thread. */
public final class ProgressMeter {
    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final ProgressListener listener;
    private final String task;
    private final OptionalLong totalRows;
    private long rows;
    private long bytes;
    private long nextReport = System.nanoTime();
    private boolean finished;

    public ProgressMeter(ProgressListener listener, String task, OptionalLong totalRows) {
        this.listener = listener;
        this.task = task;
        this.totalRows = totalRows;
    }

    public StructVector count(StructVector batch) {
        rows += batch.size();
        bytes += batch.byteSize();
        if (System.nanoTime() - nextReport >= 0) {
            listener.onProgress(new Progress(task, rows, bytes, totalRows, false));
            nextReport = System.nanoTime() + INTERVAL_NANOS;
        }
        return batch;
    }

    /** Sends the last report, once. */
    public void finish() {
        if (!finished) {
            finished = true;
            listener.onProgress(new Progress(task, rows, bytes, totalRows, true));
        }
    }
}
