package dev.lakehouse.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** Shows each line that a progress bar draws in place of the last. An exported notebook would keep all that were printed. */
final class ProgressLine extends ByteArrayOutputStream {
    private final Kernel kernel;
    private @Nullable String display;

    ProgressLine(Kernel kernel) {
        this.kernel = kernel;
    }

    @Override
    public synchronized void flush() {
        String line = toString(UTF_8);
        reset();
        // A job belongs to no cell.
        if (!line.isBlank() && !Thread.currentThread().getName().startsWith("lakehouse-")) {
            String shown = kernel.show(line.strip(), display);
            display = line.endsWith("\n") ? null : shown;
        }
    }
}
