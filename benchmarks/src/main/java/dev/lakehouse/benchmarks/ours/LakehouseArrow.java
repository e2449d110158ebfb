package dev.lakehouse.benchmarks.ours;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Rows;
import dev.lakehouse.arrow.ArrowRows;
import dev.lakehouse.benchmarks.trial.Job;
import dev.lakehouse.benchmarks.trial.ReadTrial;
import dev.lakehouse.benchmarks.trial.Trial;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Our scan to Arrow, and our append from it. */
final class LakehouseArrow {
    private LakehouseArrow() {}

    static Trial scan(LakeTable table) {
        return new ReadTrial<VectorSchemaRoot>(
                (repetition, results) -> {
                    try (ArrowReader reader = ArrowRows.reader(table.scan())) {
                        while (reader.loadNextBatch()) {
                            results.accept(reader.getVectorSchemaRoot());
                        }
                    }
                },
                VectorSchemaRoot::getRowCount,
                (checksum, batch) -> IntStream.range(0, batch.getRowCount())
                        .forEach(row -> checksum.addRow(
                                batch.getFieldVectors().size(), column -> plain(batch.getVector(column), row))));
    }

    private static Object plain(FieldVector vector, int row) {
        Object value = vector.getObject(row);
        return vector instanceof org.apache.arrow.vector.DateDayVector
                ? LocalDate.ofEpochDay((Integer) value)
                : value instanceof org.apache.arrow.vector.util.Text ? value.toString() : value;
    }

    /** The batches stay in memory for as long as the process lives. */
    static Trial append(Job job, Lakehouse lake, Rows rows) throws IOException {
        BufferAllocator memory = new RootAllocator();
        List<ArrowRecordBatch> batches = new ArrayList<>();
        org.apache.arrow.vector.types.pojo.Schema schema;
        try (ArrowReader reader = ArrowRows.reader(rows, memory)) {
            schema = reader.getVectorSchemaRoot().getSchema();
            while (reader.loadNextBatch()) {
                batches.add(new VectorUnloader(reader.getVectorSchemaRoot()).getRecordBatch());
            }
        }
        return new LakehouseAppend(job, lake, (table, repetition) -> {
            try (ArrowReader reader = new Replay(memory, schema, batches.iterator())) {
                return table.append(ArrowRows.of(lake, reader)).insertedRows();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static final class Replay extends ArrowReader {
        private final org.apache.arrow.vector.types.pojo.Schema schema;
        private final Iterator<ArrowRecordBatch> batches;

        Replay(
                BufferAllocator memory,
                org.apache.arrow.vector.types.pojo.Schema schema,
                Iterator<ArrowRecordBatch> batches) {
            super(memory);
            this.schema = schema;
            this.batches = batches;
        }

        @Override
        public boolean loadNextBatch() throws IOException {
            boolean more = batches.hasNext();
            if (more) {
                new org.apache.arrow.vector.VectorLoader(getVectorSchemaRoot()).load(batches.next());
            }
            return more;
        }

        @Override
        public long bytesRead() {
            return 0;
        }

        @Override
        protected void closeReadSource() {}

        @Override
        protected org.apache.arrow.vector.types.pojo.Schema readSchema() {
            return schema;
        }
    }
}
