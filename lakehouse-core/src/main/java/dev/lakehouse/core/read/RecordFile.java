package dev.lakehouse.core.read;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.filter.FileRows;
import dev.lakehouse.core.filter.Sieve;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.mapping.Mappers;
import dev.lakehouse.core.parquet.read.FilePlan;
import dev.lakehouse.core.parquet.read.FileRequest;
import dev.lakehouse.core.parquet.read.PruningTally;
import java.io.EOFException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** An Avro or ORC file, which Iceberg's own readers turn into records, one thread to a file. */
final class RecordFile implements FilePlan {
    private final ContentFile<?> stored;
    private final InputFile file;
    private final FileRequest request;
    private final FileRows rows;
    private final Condition condition;
    private final @Nullable NameMapping mapping;
    private final Mappers mappers;

    RecordFile(
            ContentFile<?> stored,
            InputFile file,
            FileRequest request,
            FileRows rows,
            Condition condition,
            @Nullable NameMapping mapping,
            Mappers mappers) {
        this.stored = stored;
        this.file = request.fetcher().expectAll(file);
        this.request = request;
        this.rows = rows;
        this.condition = condition;
        this.mapping = mapping;
        this.mappers = mappers;
    }

    @Override
    public InputFile file() {
        return file;
    }

    @Override
    public FilePlan finish() {
        return this;
    }

    @Override
    public Cursor<Stretch> stretches() {
        return Cursor.once(() -> new Stretch(file, Cursor.once(Batches::new)));
    }

    @Override
    public PruningTally tally() {
        return new PruningTally();
    }

    /** Returns the columns to read from the file, under the ids and names that its own writer could have used. */
    private Schema projection() {
        Map<Integer, NestedField> columns = new LinkedHashMap<>();
        Stream.concat(request.output().fields().stream(), condition.columns())
                .filter(field -> !rows.constants().containsKey(field.fieldId()))
                .forEach(field -> {
                    NestedField column = request.columnOf(field.fieldId());
                    // Two fields of one struct are read with all of it.
                    columns.merge(
                            column.fieldId(),
                            column,
                            (one, other) -> one.equals(other) ? one : request.columnOf(one.fieldId()));
                });
        return new Schema(List.copyOf(columns.values()));
    }

    private CloseableIterable<Record> records(Schema projection) {
        Map<Integer, ?> lineage = rows.firstRowId() == null
                ? Map.of()
                : Map.of(
                        MetadataColumns.ROW_ID.fieldId(), rows.firstRowId(),
                        MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(), rows.sequence());
        if (stored.format() == FileFormat.AVRO) {
            Avro.ReadBuilder avro = Avro.read(file)
                    .project(projection)
                    .createResolvingReader(schema -> PlannedDataReader.create(schema, lineage));
            return (mapping == null ? avro : avro.withNameMapping(mapping)).build();
        }
        try {
            return OrcRecords.read(file, projection, lineage, mapping);
        } catch (NoClassDefFoundError e) {
            throw new UnsupportedFeatureException(
                    "The file " + file.location()
                            + " is ORC. To read it, add the dependencies org.apache.iceberg:iceberg-orc and org.apache.hadoop:hadoop-client-runtime.",
                    e);
        }
    }

    private final class Batches implements Cursor<StructVector> {
        private final Sieve sieve = new Sieve(request.output(), condition, rows);
        private @Nullable CloseableIterable<Record> records;
        private @Nullable Cursor<StructVector> batches;
        private long position;

        @Override
        public @Nullable StructVector next() {
            try {
                for (StructVector batch = batches().next();
                        batch != null;
                        batch = batches().next()) {
                    StructVector kept = sift(batch);
                    if (kept != null) {
                        return kept;
                    }
                }
                // Avro takes a file that is cut off inside a block for one that ends before it.
                if (position != stored.recordCount()) {
                    throw new EOFException("it has " + position + " rows, and should have " + stored.recordCount());
                }
                return null;
            } catch (IOException | RuntimeException e) {
                throw Failures.unreadable(file.location(), e);
            }
        }

        private Cursor<StructVector> batches() {
            if (batches == null) {
                Schema projection = projection();
                records = records(projection);
                batches = mappers.toBatches(projection, records).batches();
            }
            return batches;
        }

        private @Nullable StructVector sift(StructVector batch) {
            position += batch.size();
            return sieve.sift(position - batch.size(), batch.size(), field -> {
                Vector constant = rows.constants().get(field.fieldId());
                return constant != null
                        ? constant.repeatFirst(batch.size(), null)
                        : requireNonNull(batch.find(field.fieldId()));
            });
        }

        @Override
        public void close() {
            try {
                if (records != null) {
                    records.close();
                }
            } catch (IOException e) {
                throw Failures.unreadable(file.location(), e);
            }
        }
    }
}
