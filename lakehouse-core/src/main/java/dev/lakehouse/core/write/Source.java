package dev.lakehouse.core.write;

import dev.lakehouse.Rows;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.mapping.Conformer;
import dev.lakehouse.core.mapping.ObjectColumns;
import dev.lakehouse.core.rows.BatchRows;
import dev.lakehouse.core.rows.RowsContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** The rows that a user hands to a write, in any form. They are read once. */
public abstract class Source implements AutoCloseable {
    final RowsContext context;

    private Source(RowsContext context) {
        this.context = context;
    }

    public static Source of(RowsContext context, Iterable<?> objects) {
        return new OfObjects(context, objects, () -> {});
    }

    @SuppressWarnings("StreamToIterable") // A source is read once.
    public static <T> Source of(RowsContext context, Stream<T> objects) {
        Iterable<T> once = objects::iterator;
        return new OfObjects(context, once, objects::close);
    }

    public static Source of(RowsContext context, Rows rows) {
        return rows instanceof BatchRows batches ? new OfBatches(context, batches) : of(context, rows.stream());
    }

    /** Returns the columns that the rows have. Where Java leaves a type open, it is that of the known column. */
    public abstract StructType columns(StructType known);

    /** Reads the rows with a schema, matching columns by name. */
    public abstract BatchSource open(Schema schema);

    /** See {@link RemoteRows#writeFiles}. */
    Optional<List<DataFile>> writeRemotely(TableVersion table) {
        return Optional.empty();
    }

    @Override
    public void close() {}

    private static final class OfObjects extends Source {
        private final Runnable onClose;
        private Iterable<?> objects;

        OfObjects(RowsContext context, Iterable<?> objects, Runnable onClose) {
            super(context);
            this.objects = objects;
            this.onClose = onClose;
        }

        /** All of a collection is looked at, and of anything else only the first object, since the next may replace it. */
        @Override
        public StructType columns(StructType known) {
            if (objects instanceof Collection<?> all) {
                return ObjectColumns.of(all, known);
            }
            Peeking peeking = new Peeking(objects.iterator());
            objects = (Iterable<@Nullable Object>) () -> peeking;
            return ObjectColumns.of(peeking.first, known);
        }

        /** Closing comes before the commit, so that a failure to close cannot be taken for a failure to commit. */
        @Override
        public BatchSource open(Schema schema) {
            BatchSource source = context.mappers().toBatches(schema, objects);
            return new BatchSource(schema, source.totalRows(), source.batches().onClose(onClose));
        }

        @Override
        public void close() {
            onClose.run();
        }
    }

    private static final class Peeking implements Iterator<@Nullable Object> {
        final List<@Nullable Object> first = new ArrayList<>();
        private final Iterator<?> rest;

        Peeking(Iterator<?> all) {
            this.rest = all;
            if (all.hasNext()) {
                first.add(all.next());
            }
        }

        @Override
        public boolean hasNext() {
            return !first.isEmpty() || rest.hasNext();
        }

        @Override
        public @Nullable Object next() {
            return first.isEmpty() ? rest.next() : first.remove(0);
        }
    }

    private static final class OfBatches extends Source {
        private final BatchRows rows;

        OfBatches(RowsContext context, BatchRows rows) {
            super(context);
            this.rows = rows;
        }

        @Override
        public StructType columns(StructType known) {
            return rows.schema().asStruct();
        }

        @Override
        Optional<List<DataFile>> writeRemotely(TableVersion table) {
            return rows instanceof RemoteRows remote ? remote.writeFiles(table) : Optional.empty();
        }

        @Override
        public BatchSource open(Schema schema) {
            BatchSource source = rows.read();
            try {
                return new BatchSource(
                        schema,
                        source.totalRows(),
                        new Conformer(source.schema().asStruct(), schema.asStruct(), "").conform(source.batches()));
            } catch (RuntimeException e) {
                source.batches().close();
                throw e;
            }
        }
    }
}
