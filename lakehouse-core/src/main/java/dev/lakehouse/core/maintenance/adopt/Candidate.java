package dev.lakehouse.core.maintenance.adopt;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.IcebergValues;
import dev.lakehouse.core.column.ListVector;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.filter.FileRows;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.load.ParquetFolders;
import dev.lakehouse.core.load.SourceFile;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.parquet.read.FieldMatching;
import dev.lakehouse.core.parquet.read.FileFit;
import dev.lakehouse.core.parquet.read.FileRequest;
import dev.lakehouse.core.parquet.read.FileScan;
import dev.lakehouse.core.parquet.read.Footer;
import dev.lakehouse.core.partition.VectorTransform;
import dev.lakehouse.core.sort.SortKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Checks one file against a table, and describes it for a manifest. It reads only the columns that the footer cannot vouch for. */
final class Candidate {
    private final Subject subject;
    private final Schema schema;
    private final PartitionSpec spec;
    private final SourceFile file;
    private final InputFile input;
    private final Footer footer;
    private final String failure;
    private final FileFit fit;
    private final NameMapping mapping;

    /** By field id, the values that the file's folders give. */
    private final Map<Integer, Vector> folderValues = new HashMap<>();

    /** What is kept of a file that has passed. {@code names} are those that the table's name mapping needs for it. */
    record Accepted(DataFile file, Map<Integer, String> names) {}

    Candidate(Subject subject, SourceFile file, NameMapping known) {
        this.subject = subject;
        this.schema = subject.metadata().schema();
        this.spec = subject.metadata().spec();
        this.file = file;
        this.input = subject.io().newInputFile(file.location(), file.length());
        this.footer = Footer.read(input);
        this.failure = "Could not add " + file.location() + ". ";
        this.fit = new FileFit(footer, schema, known, failure);
        this.mapping = NameMappings.with(known, fit.namesWithoutIds().entrySet());
    }

    long rowCount() {
        return footer.rowCount();
    }

    Accepted accept(MetricsConfig metrics) {
        file.folderValues().forEach(this::noteFolder);
        for (NestedField column : schema.columns()) {
            Vector given = folderValues.get(column.fieldId());
            if (column.isRequired()
                    && !fit.has(column.fieldId())
                    && (given == null ? column.initialDefault() == null : given.isNull(0))) {
                throw new InvalidInputException(
                        failure + "It has no value for the required column '" + column.name() + "'.");
            }
        }
        read(List.copyOf(fit.mayHaveForbiddenNulls())).drain(batch -> checkNulls(batch, ""));
        DataFiles.Builder described = DataFiles.builder(spec)
                .withPath(file.location())
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(file.length())
                .withMetrics(fit.metrics(metrics));
        return new Accepted(
                (spec.isPartitioned() ? described.withPartition(partition()) : described).build(),
                fit.namesWithoutIds());
    }

    /** Only a partition can hold a value that is not in the file. */
    private void noteFolder(String name, String text) {
        int position = Names.of(schema.asStruct()).find(name);
        NestedField column = position < 0 ? null : schema.columns().get(position);
        if (column != null && spec.identitySourceIds().contains(column.fieldId())) {
            folderValues.put(column.fieldId(), ParquetFolders.parse(column, text, failure));
        } else if (column != null
                ? !fit.has(column.fieldId())
                : !file.incidental().contains(name) && spec.partitionType().field(name) == null) {
            throw new InvalidInputException(failure + "Its folder gives a value for '" + name
                    + "', which would be lost, because the table is not partitioned by a column of that name.");
        }
    }

    private void checkNulls(Vector values, String path) {
        if (values instanceof ListVector list) {
            if (list.type().isListType()
                    && list.type().asListType().isElementRequired()
                    && list.elements().countPresent() < list.elements().size()) {
                throw new InvalidInputException(
                        failure + "The list '" + path + "' has a null element, and the table allows none.");
            }
            checkNulls(list.elements(), path);
        } else if (values instanceof StructVector struct) {
            List<NestedField> fields = struct.type().asStructType().fields();
            for (int i = 0; i < fields.size(); i++) {
                String name = (path.isEmpty() ? "" : path + ".") + fields.get(i).name();
                if (fields.get(i).isRequired() && struct.field(i).countPresent() < struct.countPresent()) {
                    throw new InvalidInputException(failure + "It has a null in the required column '" + name + "'.");
                }
                checkNulls(struct.field(i), name);
            }
        }
    }

    private StructLike partition() {
        PartitionData partition = new PartitionData(spec.partitionType());
        for (int position = 0; position < spec.fields().size(); position++) {
            PartitionField field = spec.fields().get(position);
            partition.set(position, field.transform().isVoid() ? null : IcebergValues.get(partitionValue(field), 0));
        }
        return partition;
    }

    /** Returns the one value that the folder and all the rows agree on. */
    private Vector partitionValue(PartitionField field) {
        NestedField source = schema.findField(field.sourceId());
        VectorTransform transform = new VectorTransform(field.transform(), source.type());
        List<Vector> seen = new ArrayList<>();
        Optional.ofNullable(folderValues.get(source.fieldId()))
                .map(transform::apply)
                .ifPresent(seen::add);
        if (seen.isEmpty() || fit.has(source.fieldId())) {
            read(List.of(source)).drain(batch -> {
                Vector values = transform.apply(batch.field(0));
                if (seen.isEmpty()) {
                    seen.add(values.slice(0, 1));
                }
                BytesVector first = SortKeys.ascending(seen, 1);
                BytesVector keys = SortKeys.ascending(List.of(values), values.size());
                IntStream.range(0, keys.size())
                        .filter(row -> keys.compare(row, first, 0) != 0)
                        .findFirst()
                        .ifPresent(row -> {
                            throw new InvalidInputException(failure + "A file has to lie in one partition, and its rows"
                                    + (folderValues.containsKey(source.fieldId()) ? " and its folder" : "") + " give '"
                                    + field.name() + "' both "
                                    + Display.brief(seen.get(0).get(0)) + " and " + Display.brief(values.get(row))
                                    + ". Lakehouse.load(...) copies rows into their partitions.");
                        });
            });
        }
        return seen.get(0);
    }

    private Cursor<StructVector> read(List<NestedField> columns) {
        if (columns.isEmpty()) {
            return () -> null;
        }
        FileRequest request =
                subject.reads().request(List.of(schema), StructType.of(columns), FieldMatching.byId(mapping), false);
        return subject.reads()
                .read(Cursor.once(
                        () -> FileScan.start(input, footer, request, FileRows.of(Map.of()), Condition.of(true))
                                .finish()));
    }
}
