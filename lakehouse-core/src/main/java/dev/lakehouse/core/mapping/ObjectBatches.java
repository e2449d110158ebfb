package dev.lakehouse.core.mapping;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.StructBuilder;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.SupportedTypes;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.ReadAhead;
import dev.lakehouse.core.flow.Workers;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Turns Java objects into batches of one schema. */
public final class ObjectBatches {
    /** Adding up a builder's size costs as much as adding a row, so it is done only now and then. */
    private static final int ROWS_BETWEEN_SIZE_CHECKS = 8;

    /** Few enough rows that a run of them is usually one batch. */
    private static final int ROWS_PER_TASK = BatchSource.BATCH_ROWS;

    private final Schema schema;
    private final Appender rows;
    private final Workers workers;

    ObjectBatches(Schema schema, Workers workers) {
        SupportedTypes.check(schema.columns());
        this.schema = schema;
        this.rows = Appender.of("", NestedField.required(-1, "row", schema.asStruct()));
        this.workers = workers;
    }

    /**
     * A list of records is converted on the workers. Anything else is converted on the calling thread, each object as it
     * arrives, since an iterator may reuse its object and a bean may be tied to its thread.
     */
    public BatchSource of(Iterable<?> objects) {
        OptionalLong count = objects instanceof Collection<?> all ? OptionalLong.of(all.size()) : OptionalLong.empty();
        if (objects instanceof List<?> list
                && list instanceof java.util.RandomAccess
                && list.size() > ROWS_PER_TASK
                && list.get(0) instanceof Record) {
            Queue<StructBuilder> builders = new ConcurrentLinkedQueue<>();
            Iterator<Cursor<StructVector>> tasks = IntStream.iterate(
                            0, from -> from >= 0 && from < list.size(), from -> from + ROWS_PER_TASK)
                    .<Cursor<StructVector>>mapToObj(from -> new Converter(
                            list.subList(from, from + Math.min(ROWS_PER_TASK, list.size() - from))
                                    .iterator(),
                            from,
                            builders))
                    .iterator();
            return new BatchSource(
                    schema, count, new ReadAhead<>(workers, Cursor.over(() -> tasks), StructVector::byteSize));
        }
        return new BatchSource(schema, count, new Converter(objects.iterator(), 0, new ArrayDeque<>()));
    }

    /** Adds one row to a batch, which stays as it was if the row is refused. */
    public void addOrRefuse(StructBuilder batch, @Nullable Object object) {
        int size = batch.size();
        try {
            add(batch, object);
        } catch (RuntimeException | Error e) {
            batch.truncate(size);
            if (e instanceof Misfit misfit) {
                throw new InvalidInputException(misfit.describe("This row"));
            }
            throw e;
        }
    }

    private void add(StructBuilder batch, @Nullable Object object) {
        if (object == null) {
            throw Misfit.because("", "the row itself is null");
        }
        rows.addPresent(batch, object);
    }

    private final class Converter implements Cursor<StructVector> {
        private final Iterator<?> objects;
        private final long maxBytes = BatchSource.batchBytes(workers);
        /** Builders that have grown to the size of a batch, shared by the converters of one call. */
        private final Queue<StructBuilder> builders;

        private long rowsBefore;

        Converter(Iterator<?> objects, long rowsBefore, Queue<StructBuilder> builders) {
            this.builders = builders;
            this.objects = objects;
            this.rowsBefore = rowsBefore;
        }

        @Override
        public @Nullable StructVector next() {
            if (!objects.hasNext()) {
                return null;
            }
            StructBuilder batch =
                    Objects.requireNonNullElseGet(builders.poll(), () -> new StructBuilder(schema.asStruct()));
            for (int nextCheck = 1; batch.size() < BatchSource.BATCH_ROWS && objects.hasNext(); ) {
                Object object = objects.next();
                try {
                    add(batch, object);
                } catch (Misfit misfit) {
                    throw new InvalidInputException(misfit.at(batch.size()).describeInRow(rowsBefore));
                }
                if (batch.size() == nextCheck) {
                    Cancellation.check();
                    if (batch.byteSize() >= maxBytes) {
                        break;
                    }
                    nextCheck += Math.min(nextCheck, ROWS_BETWEEN_SIZE_CHECKS);
                }
            }
            rowsBefore += batch.size();
            StructVector built = batch.build();
            builders.add(batch);
            return built;
        }
    }
}
