package dev.lakehouse.core.parquet.write;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.VariantBytes;
import dev.lakehouse.core.column.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.schema.MessageType;

/** A table's schema and properties, in the terms of the Parquet files that are written for it. */
public final class FileLayout {
    private final Schema schema;
    private final Map<String, String> properties;
    private final WriteSettings settings;
    private final MessageType messageType;
    /** The schema under the names that files have, where {@code a b} is spelt {@code a_x20b}. */
    private final Schema stored;

    private final List<ColumnDescriptor> descriptors;
    private final List<LeafColumn> leaves = new ArrayList<>();

    public FileLayout(Schema schema, Map<String, String> properties) {
        this(schema, properties, UnaryOperator.identity());
    }

    /** Describes a file for other programs. Its fields have their real names, where a table's files spell some with escapes. */
    public static FileLayout named(Schema schema, Map<String, String> properties) {
        return new FileLayout(schema, properties, escaped -> RealNames.of(escaped, schema));
    }

    private FileLayout(Schema schema, Map<String, String> properties, UnaryOperator<MessageType> naming) {
        this.schema = schema;
        this.properties = properties;
        this.settings = WriteSettings.of(properties);
        checkStorable("", schema.asStruct());
        this.messageType = naming.apply(ParquetSchemaUtil.convert(schema, "table"));
        this.stored = storedSchema(messageType);
        this.descriptors = messageType.getColumns();
        addFields(schema.asStruct(), List.of());
    }

    /** Columns of the type unknown are left out of files, and a group, a list or a map cannot be left empty. */
    private static void checkStorable(String name, Type.NestedType type) {
        long unknown = type.fields().stream().filter(FileLayout::isUnknown).count();
        if (unknown > 0 && (!type.isStructType() || unknown == type.fields().size())) {
            throw new UnsupportedFeatureException((name.isEmpty() ? "The table" : "Column '" + name + "'") + " is "
                    + type + ". Parquet can store the type unknown only as a field beside one of another type.");
        }
        for (NestedField field : type.fields()) {
            if (field.type().isNestedType()) {
                checkStorable(name.isEmpty() ? field.name() : name, field.type().asNestedType());
            }
        }
    }

    private static boolean isUnknown(NestedField field) {
        return field.type().typeId() == Type.TypeID.UNKNOWN;
    }

    private static Schema storedSchema(MessageType messageType) {
        try {
            return ParquetSchemaUtil.convert(messageType);
        } catch (ValidationException e) {
            throw new InvalidInputException(
                    "Two columns would have the same name in Parquet files, which spell a space as _x20, and so on. Rename one. "
                            + e.getMessage(),
                    e);
        }
    }

    /** Refuses a table whose schema or properties no file could follow. */
    public static void check(Table table) {
        new FileLayout(table.schema(), table.properties()).leaves();
    }

    public WriteSettings settings() {
        return settings;
    }

    public List<LeafColumn> leaves() {
        return leaves;
    }

    /** Iceberg finds a column's metrics mode by its name in the file. */
    public MetricsConfig metricsConfig(Table table) {
        MetricsConfig wanted = MetricsConfig.forTable(table);

        Map<String, String> modes = new HashMap<>();
        for (LeafColumn leaf : leaves) {
            int id = leaf.field().fieldId();
            modes.put(
                    TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + stored.findColumnName(id),
                    wanted.columnMode(schema.findColumnName(id)).toString());
        }
        return MetricsConfig.from(modes, stored, SortOrder.unsorted());
    }

    Schema schema() {
        return schema;
    }

    MessageType messageType() {
        return messageType;
    }

    private void addFields(StructType struct, List<LeafColumn.Step> above) {
        for (int position = 0; position < struct.fields().size(); position++) {
            addField(struct.fields().get(position), above, position);
        }
    }

    private void addField(NestedField field, List<LeafColumn.Step> above, int position) {
        List<LeafColumn.Step> path = append(above, new LeafColumn.Step(position, field.isOptional()));
        if (field.type() instanceof StructType struct) {
            addFields(struct, path);
        } else if (field.type() instanceof ListType list) {
            addField(list.fields().get(0), path, LeafColumn.Step.ELEMENTS);
        } else if (field.type() instanceof MapType map) {
            addFields(StructType.of(map.fields()), append(path, new LeafColumn.Step(LeafColumn.Step.ELEMENTS, false)));
        } else if (field.type().isVariantType()) {
            addHalf(field, path, VariantBytes::metadataOf);
            addHalf(field, path, VariantBytes::valuesOf);
        } else if (!isUnknown(field)) {
            String name = schema.findColumnName(field.fieldId());
            boolean bloomFilter = WriteSettings.flag(
                            properties, TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + name, false)
                    && field.type().typeId() != Type.TypeID.BOOLEAN;
            leaves.add(new LeafColumn(
                    field,
                    descriptors.get(leaves.size()),
                    path,
                    UnaryOperator.identity(),
                    new DictionaryPolicy(WriteSettings.flag(
                            properties, TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX + name, true)),
                    WriteSettings.flag(properties, TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX + name, true),
                    bloomFilter
                            ? WriteSettings.probability(
                                    properties,
                                    TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX + name,
                                    TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_DEFAULT)
                            : 0));
        }
    }

    /** Both halves are required, so they have the variant's levels. Iceberg counts its nulls from their statistics. */
    private void addHalf(NestedField variant, List<LeafColumn.Step> path, UnaryOperator<Vector> half) {
        NestedField bytes = NestedField.optional(variant.fieldId(), variant.name(), Types.BinaryType.get());
        leaves.add(
                new LeafColumn(bytes, descriptors.get(leaves.size()), path, half, new DictionaryPolicy(true), true, 0));
    }

    private static List<LeafColumn.Step> append(List<LeafColumn.Step> path, LeafColumn.Step step) {
        return Stream.concat(path.stream(), Stream.of(step)).toList();
    }
}
