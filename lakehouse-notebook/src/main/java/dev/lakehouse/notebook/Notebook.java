package dev.lakehouse.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.ProgressListener;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Optional;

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
        Optional<Kernel> kernel = Kernel.find();
        kernel.ifPresent(found -> Pages.TYPES.forEach(type -> found.render(type, Pages::html)));
        return Lakehouse.builder()
                .progress(ProgressListener.console(
                        kernel.map(found -> new PrintStream(new ProgressLine(found), false, UTF_8))
                                .orElse(System.out)));
    }

    /** Draws a table's latest snapshots, with its branches and tags. */
    public static Picture history(LakeTable table) {
        return HistoryGraph.of(table);
    }

    /** Draws the data files of a table's largest partitions, each as long as it is large. */
    public static Picture files(LakeTable table) {
        return FileChart.of(table);
    }

    /** Draws which tables pipelines have made from which. */
    public static Picture lineage(Lakehouse lake) {
        return LineageGraph.draw(lake.lineage());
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
