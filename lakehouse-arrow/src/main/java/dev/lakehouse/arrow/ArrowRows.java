package dev.lakehouse.arrow;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.Rows;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.rows.BatchRows;
import dev.lakehouse.core.rows.OneTimeRows;
import dev.lakehouse.core.rows.RowsContext;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.iceberg.Schema;

/**
 * Copies {@link Rows} to and from Arrow, a column at a time. Like Arrow itself, it needs the JVM flag {@code
 * --add-opens=java.base/java.nio=ALL-UNNAMED}.
 *
 * <pre>{@code
 * try (ArrowReader reader = ArrowRows.reader(orders.scan())) {
 *     copy.append(ArrowRows.of(lake, reader));
 * }
 * }</pre>
 */
public final class ArrowRows {
    private ArrowRows() {}

    /** Starts to read some rows as Arrow, in memory that the reader frees when it is closed. */
    public static ArrowReader reader(Rows rows) {
        checkOpened();
        BufferAllocator memory = new RootAllocator();
        return new RowsReader(BatchRows.of(rows), memory, memory::close);
    }

    /** Starts to read some rows as Arrow, in the memory of an allocator. The caller closes the reader. */
    public static ArrowReader reader(Rows rows, BufferAllocator allocator) {
        checkOpened();
        return new RowsReader(BatchRows.of(rows), requireNonNull(allocator, "allocator"), () -> {});
    }

    /**
     * Views the batches that a reader has left as {@code Rows}, which can be read once. The caller closes the reader.
     *
     * @throws UnsupportedFeatureException if a column has a type that Iceberg lacks, such as a duration or a union
     */
    public static Rows of(Lakehouse lake, ArrowReader reader) {
        checkOpened();
        RowsContext context = RowsContext.of(lake.rows(new Schema(), List.of()));
        return new OneTimeRows(context, "an ArrowReader", ReaderBatches.open(reader, context.mappers()));
    }

    private static void checkOpened() {
        Module arrow = BufferAllocator.class.getModule();
        if (!ByteBuffer.class.getModule().isOpen("java.nio", arrow)) {
            throw new UnsupportedFeatureException("Arrow needs the JVM flag --add-opens=java.base/java.nio="
                    + (arrow.isNamed() ? arrow.getName() : "ALL-UNNAMED") + ". Start the JVM with it.");
        }
    }
}
