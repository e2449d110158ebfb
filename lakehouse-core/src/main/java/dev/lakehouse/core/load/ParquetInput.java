package dev.lakehouse.core.load;

import dev.lakehouse.core.column.SupportedTypes;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.filter.FileRows;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.flow.ReadAhead;
import dev.lakehouse.core.parquet.read.FieldMatching;
import dev.lakehouse.core.parquet.read.FileRequest;
import dev.lakehouse.core.parquet.read.FileScan;
import dev.lakehouse.core.parquet.read.Footer;
import dev.lakehouse.core.read.ReadContext;
import dev.lakehouse.core.storage.LocalPaths;
import dev.lakehouse.core.text.BadRow;
import dev.lakehouse.spi.Store;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Types.StructType;

/** Parquet files. Every footer is read first, so that one that is cut off fails the load before any work is done. */
final class ParquetInput implements Input {
    private final ReadContext reads;
    private final Store storage;
    private final Set<StructType> schemas = new LinkedHashSet<>();
    private long rows;

    ParquetInput(Collection<SourceFile> files, Store storage, ReadContext reads) {
        this.reads = reads;
        this.storage = storage;
        ReadAhead.map(reads.workers(), Cursor.over(files), file -> Footer.read(file.input(storage)))
                .drain(footer -> {
                    Schema schema = Failures.translating("read the columns of a Parquet file", footer::schema);
                    SupportedTypes.check(schema.columns());
                    schemas.add(schema.asStruct());
                    rows += footer.rowCount();
                });
    }

    @Override
    public Set<StructType> columns() {
        return schemas;
    }

    @Override
    public OptionalLong totalRows() {
        return OptionalLong.of(rows);
    }

    @Override
    public BatchSource read(SourceFile file, Schema table, Predicate<String> isNew, Consumer<BadRow> bad) {
        InputFile input = file.input(storage);
        Footer footer = Footer.read(input);
        Schema schema = footer.schema();
        FileRequest request = reads.request(
                List.of(schema), schema.asStruct(), FieldMatching.BY_NAME, !LocalPaths.isLocal(file.location()));
        return new BatchSource(
                schema,
                OptionalLong.of(footer.rowCount()),
                reads.read(Cursor.once(
                        () -> FileScan.start(input, footer, request, FileRows.of(Map.of()), Condition.of(true))
                                .finish())));
    }

    @Override
    public int firstInvalid(Vector values) {
        return StoredValues.firstInvalid(values);
    }
}
