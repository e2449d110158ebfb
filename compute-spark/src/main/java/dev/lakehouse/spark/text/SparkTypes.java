package dev.lakehouse.spark.text;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.core.column.SupportedTypes;
import dev.lakehouse.core.column.Times;
import dev.lakehouse.core.flow.Failures;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.spark.connect.proto.DataType;

/** Turns Spark's types into Iceberg's, and those into Spark's names. */
public final class SparkTypes {
    private static final Map<Type, String> NAMES = Map.ofEntries(
            Map.entry(Types.BooleanType.get(), "BOOLEAN"),
            Map.entry(Types.IntegerType.get(), "INT"),
            Map.entry(Types.LongType.get(), "BIGINT"),
            Map.entry(Types.FloatType.get(), "FLOAT"),
            Map.entry(Types.DoubleType.get(), "DOUBLE"),
            Map.entry(Types.StringType.get(), "STRING"),
            Map.entry(Types.UUIDType.get(), "STRING"),
            Map.entry(Types.UnknownType.get(), "VOID"),
            Map.entry(Types.BinaryType.get(), "BINARY"),
            Map.entry(Types.DateType.get(), "DATE"),
            Map.entry(Types.TimestampType.withoutZone(), "TIMESTAMP_NTZ"),
            Map.entry(Types.TimestampType.withZone(), "TIMESTAMP_LTZ"),
            Map.entry(Types.VariantType.get(), "VARIANT"));

    private SparkTypes() {}

    /** Tells whether Spark can read and write a type. */
    public static boolean supports(Type type) {
        return TypeUtil.find(
                        type, part -> part.typeId() == Type.TypeID.TIME || part.typeId() == Type.TypeID.TIMESTAMP_NANO)
                == null;
    }

    public static String sql(Type type) {
        return switch (type.typeId()) {
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> SparkText.name(field.name()) + ": " + sql(field.type()))
                        .collect(Collectors.joining(", ", "STRUCT< ", " >"));
            case LIST -> "ARRAY<" + sql(type.asListType().elementType()) + " >";
            case MAP ->
                "MAP<" + sql(type.asMapType().keyType()) + ", "
                        + sql(type.asMapType().valueType()) + " >";
            case DECIMAL -> type.toString();
            case FIXED -> "BINARY";
            default -> requireNonNull(NAMES.get(type));
        };
    }

    /** What Iceberg has no type for, such as an interval, becomes text, and a name that is repeated gets a number. */
    public static Schema toSchema(DataType.Struct result) {
        return Failures.translating("describe the result", () -> SupportedTypes.numbered(fields(result)));
    }

    private static List<NestedField> fields(DataType.Struct struct) {
        Set<String> taken = new HashSet<>();
        List<NestedField> fields = new ArrayList<>();
        for (DataType.StructField field : struct.getFieldsList()) {
            String name = field.getName();
            for (int number = 1; !taken.add(name.toLowerCase(Locale.ROOT)); number++) {
                name = field.getName() + "_" + number;
            }
            fields.add(NestedField.optional(0, name, toIceberg(field.getDataType())));
        }
        return fields;
    }

    private static Type toIceberg(DataType type) {
        return switch (type.getKindCase()) {
            case NULL -> Types.UnknownType.get();
            case BOOLEAN -> Types.BooleanType.get();
            case BYTE, SHORT, INTEGER -> Types.IntegerType.get();
            case LONG -> Types.LongType.get();
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case DECIMAL ->
                DecimalType.of(
                        type.getDecimal().getPrecision(), type.getDecimal().getScale());
            case BINARY -> Types.BinaryType.get();
            case DATE -> Types.DateType.get();
            case TIMESTAMP -> Types.TimestampType.withZone();
            case TIMESTAMP_NTZ -> Types.TimestampType.withoutZone();
            case VARIANT -> Types.VariantType.get();
            case STRUCT -> StructType.of(fields(type.getStruct()));
            case ARRAY -> ListType.ofOptional(0, toIceberg(type.getArray().getElementType()));
            case MAP ->
                MapType.ofOptional(
                        0,
                        0,
                        toIceberg(type.getMap().getKeyType()),
                        toIceberg(type.getMap().getValueType()));
            default -> Types.StringType.get();
        };
    }

    /** Returns a type as its values can leave Spark: with text for UUIDs and for nulls without a type, and with microseconds. */
    public static Type portable(Type type) {
        return switch (type.typeId()) {
            case STRUCT ->
                StructType.of(type.asStructType().fields().stream()
                        .map(field -> NestedField.optional(field.fieldId(), field.name(), portable(field.type())))
                        .toList());
            case LIST ->
                ListType.ofOptional(
                        type.asListType().elementId(),
                        portable(type.asListType().elementType()));
            case MAP ->
                MapType.ofOptional(
                        type.asMapType().keyId(),
                        type.asMapType().valueId(),
                        portable(type.asMapType().keyType()),
                        portable(type.asMapType().valueType()));
            case UNKNOWN, UUID, TIME -> Types.StringType.get();
            case FIXED -> Types.BinaryType.get();
            case TIMESTAMP_NANO ->
                Times.hasZone(type) ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
            default -> type;
        };
    }
}
