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
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** {@link Rows} on top of any source of batches. */
public abstract class BatchRows implements Rows {
    protected final RowsContext context;

    protected BatchRows(RowsContext context) {
        this.context = context;
    }

    public static BatchRows of(Rows rows) {
        if (rows instanceof BatchRows ours) {
            return ours;
        }
        throw new InvalidInputException("These rows are a " + rows.getClass().getName()
                + ", which no lakehouse has made. Pass them through lake.rows(schema, objects).");
    }

    /** Starts one read of the rows. The caller closes its batches. */
    public abstract BatchSource open();

    /** Does as {@link #open()} does, for a read that a user has asked for and that listeners hear of. */
    public final BatchSource read() {
        return new WatchedRead(context.events(), task()).open(this::open);
    }

    /** Does as {@link #read()} does, and reports progress. */
    public final BatchSource stepwise() {
        return reporting(read());
    }

    /** Tells the listeners of a count that needs no batches. */
    protected final long counting(LongSupplier count) {
        WatchedRead read = new WatchedRead(context.events(), task());
        long rows = read.step(count::getAsLong);
        read.end(false);
        return rows;
    }

    /** Names the work for a progress listener. It does no I/O. */
    protected abstract String task();

    @Override
    public long count() {
        LongAdder rows = new LongAdder();
        stepwise().batches().drain(batch -> rows.add(batch.size()));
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
        BatchSource source = stepwise();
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
        BatchSource source = stepwise();
        Header header = new Header(source.schema(), context.mappers());
        source.batches().drain(batch -> action.accept(new VectorBatch(header, batch)));
    }

    @Override
    public final Rows cache() {
        BatchSource source = stepwise();
        List<StructVector> batches = new ArrayList<>();
        source.batches().drain(batches::add);
        return new CachedRows(context, source.schema(), batches);
    }

    @Override
    public final long export(Path file) {
        return Export.run(context, this::stepwise, file, null);
    }

    @Override
    public final long export(Path file, ExportFormat format) {
        return Export.run(context, this::stepwise, file, requireNonNull(format, "format"));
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
        return new Preview(read().limit(maxRows + 1L), maxRows);
    }

    protected final BatchSource reporting(BatchSource source) {
        ProgressMeter meter = new ProgressMeter(context.progress(), task(), source.totalRows());
        return source.with(source.batches().map(meter::count).onClose(meter::finish));
    }
}
