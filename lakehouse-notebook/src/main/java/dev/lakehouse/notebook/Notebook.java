package dev.lakehouse.notebook;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.ProgressListener;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.file.Path;

/**
 * Opens a lakehouse in a notebook. From then on, rows, tables, commits, health reports and jobs show as tables, and long calls
 * show their progress.
 *
 * <pre>{@code
 * %jars lakehouse-notebook.jar
 * var lake = dev.lakehouse.notebook.Notebook.local("lake");
 * }</pre>
 */
public final class Notebook {
    private Notebook() {}

    /** Opens the lakehouse in a folder, creating it if need be. */
    public static Lakehouse local(String folder) {
        return builder().local(Path.of(folder)).build();
    }

    /** Starts to describe any other lakehouse. */
    public static Lakehouse.Builder builder() {
        Kernel.find().ifPresent(kernel -> Pages.TYPES.forEach(type -> kernel.render(type, Pages::html)));
        // A kernel replaces standard output for each cell.
        OutputStream cell = new OutputStream() {
            @Override
            public void write(int value) {
                System.out.write(value);
            }

            @Override
            public void write(byte[] bytes, int from, int count) {
                System.out.write(bytes, from, count);
            }

            @Override
            public void flush() {
                System.out.flush();
            }
        };
        return Lakehouse.builder()
                .progress(ProgressListener.console(new PrintStream(cell, false, Charset.defaultCharset())));
    }

    /** Draws a table's latest snapshots, with its branches and tags. */
    public static Picture history(LakeTable table) {
        return HistoryGraph.of(table);
    }

    /** Draws the data files of a table's largest partitions, each as long as it is large. */
    public static Picture files(LakeTable table) {
        return FileChart.of(table);
    }

    /**
     * Returns the HTML that a notebook shows for a value, for use in another kind of kernel.
     *
     * @throws InvalidInputException if the value is of no type that this library shows
     */
    public static String html(Object value) {
        return Pages.html(value);
    }
}
