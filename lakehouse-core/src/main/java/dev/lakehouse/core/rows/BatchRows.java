package dev.lakehouse.core.rows;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Batch;
import dev.lakehouse.ExportFormat;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Row;
import dev.lakehouse.Rows;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.ProgressMeter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** {@link Rows} on top of any source of batches. */
public abstract class BatchRows implements Rows {
    protected final RowsContext context;

    protected BatchRows(RowsContext context) {
        this.context = context;
    }

    /** Starts one read of the rows. The caller closes its batches. */
    public abstract BatchSource open();

    /** Names the work for a progress listener. It does no I/O. */
    protected abstract String task();

    @Override
    public long count() {
        LongAdder rows = new LongAdder();
        reporting(open()).batches().drain(batch -> rows.add(batch.size()));
        return rows.sum();
    }

    @Override
    public final List<Row> list() {
        return list(Row.class);
    }

    @Override
    public final <T> List<T> list(Class<T> type) {
        try (Stream<T> rows = stream(type)) {
            return rows.toList();
        }
    }

    @Override
    public final Stream<Row> stream() {
        return stream(Row.class);
    }

    @Override
    public final <T> Stream<T> stream(Class<T> type) {
        BatchSource source = reporting(open());
        try {
            Cursor<List<T>> parts;
            if (type == Row.class) {
                Header header = new Header(source.schema(), context.mappers());
                parts = source.batches()
                        .map(batch ->
                                header.rows(batch).stream().map(type::cast).toList());
            } else {
                parts = context.mappers().toObjects(source, type);
            }
            RowSpliterator<T> rows = new RowSpliterator<>(parts);
            return StreamSupport.stream(rows, false).onClose(rows::close);
        } catch (RuntimeException e) {
            source.batches().close();
            throw e;
        }
    }

    @Override
    public final void forEachBatch(Consumer<? super Batch> action) {
        BatchSource source = reporting(open());
        Header header = new Header(source.schema(), context.mappers());
        source.batches().drain(batch -> action.accept(new VectorBatch(header, batch)));
    }

    @Override
    public final Rows cache() {
        BatchSource source = reporting(open());
        List<StructVector> batches = new ArrayList<>();
        source.batches().drain(batches::add);
        return new CachedRows(context, source.schema(), batches);
    }

    @Override
    public final long export(Path file) {
        return Export.run(context, () -> reporting(open()), file, null);
    }

    @Override
    public final long export(Path file, ExportFormat format) {
        return Export.run(context, () -> reporting(open()), file, requireNonNull(format, "format"));
    }

    @Override
    public final String toText(int maxRows) {
        return preview(maxRows).toText();
    }

    @Override
    public final String toHtml(int maxRows) {
        return preview(maxRows).toHtml();
    }

    private Preview preview(int maxRows) {
        if (maxRows < 0) {
            throw new InvalidInputException("The number of rows to show is " + maxRows + ", and cannot be negative.");
        }
        return new Preview(open().limit(maxRows + 1L), maxRows);
    }

    protected final BatchSource reporting(BatchSource source) {
        ProgressMeter meter = new ProgressMeter(context.progress(), task(), source.totalRows());
        return new BatchSource(
                source.schema(),
                source.totalRows(),
                source.batches().map(meter::count).onClose(meter::finish));
    }
}
