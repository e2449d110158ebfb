package dev.lakehouse.core.sql.statement;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.column.Times;
import dev.lakehouse.core.sql.syntax.SqlTypes;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * Chooses the type in which a value leaves an engine for a column. The engine makes the casts that SQL expects, such as text to a
 * date. It makes none between exact numbers, which it would round: those go as they are to the checks of every write.
 */
public final class Landing {
    private Landing() {}

    /** Gives a query's columns, by position, the names of a table's and their types for them. */
    static Schema columns(Schema given, List<NestedField> targets) {
        if (given.columns().size() != targets.size()) {
            throw new InvalidInputException(
                    "The statement gives " + given.columns().size() + " values for the " + targets.size() + " columns "
                            + targets.stream().map(NestedField::name).toList() + ".");
        }
        return new Schema(fields(given.asStruct(), targets, true).fields());
    }

    /** Pairs the fields of a struct with some others by position. */
    public static StructType fields(StructType given, List<NestedField> targets, boolean rename) {
        return StructType.of(IntStream.range(0, targets.size())
                .mapToObj(i -> {
                    NestedField field = given.fields().get(i);
                    return NestedField.optional(
                            field.fieldId(),
                            rename ? targets.get(i).name() : field.name(),
                            type(field.type(), targets.get(i).type()));
                })
                .toList());
    }

    private static Type type(Type given, Type target) {
        if (given.typeId() == Type.TypeID.UNKNOWN) {
            return target.isNestedType() ? given : target;
        } else if (given instanceof StructType from && target instanceof StructType to) {
            return struct(from, to);
        } else if (given instanceof ListType from && target instanceof ListType to) {
            return ListType.ofOptional(from.elementId(), type(from.elementType(), to.elementType()));
        } else if (given instanceof MapType from && target instanceof MapType to) {
            return MapType.ofOptional(
                    from.keyId(),
                    from.valueId(),
                    type(from.keyType(), to.keyType()),
                    type(from.valueType(), to.valueType()));
        }
        boolean text = given.typeId() == Type.TypeID.STRING;
        boolean cast = switch (target.typeId()) {
            case VARIANT -> true;
            case STRING -> given.isPrimitiveType() && given.typeId() != Type.TypeID.BINARY;
            case FLOAT, DOUBLE -> text || given.typeId() == Type.TypeID.DECIMAL || LongVector.isFloating(given);
            case BOOLEAN, UUID, DATE, TIME -> text;
            case TIMESTAMP, TIMESTAMP_NANO -> text || given.typeId() == Type.TypeID.DATE;
            default -> false;
        };
        return cast ? target : inZoneOf(given, target);
    }

    /** A timestamp keeps its precision, for the write to cut. Its zone is UTC. */
    private static Type inZoneOf(Type given, Type target) {
        if (target.typeId() != Type.TypeID.TIMESTAMP && target.typeId() != Type.TypeID.TIMESTAMP_NANO) {
            return given;
        }
        boolean zoned = Times.hasZone(target);
        return switch (given.typeId()) {
            case TIMESTAMP -> zoned ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
            case TIMESTAMP_NANO -> zoned ? Types.TimestampNanoType.withZone() : Types.TimestampNanoType.withoutZone();
            default -> given;
        };
    }

    /** Fields go by name, except those of {@code (1, 'a')}, which has none. */
    private static Type struct(StructType given, StructType target) {
        if (SqlTypes.isTuple(given) && given.fields().size() == target.fields().size()) {
            return fields(given, target.fields(), true);
        }
        Names names = Names.of(target);
        return fields(
                given,
                given.fields().stream()
                        .map(field -> names.find(field.name()) < 0
                                ? field
                                : target.fields().get(names.find(field.name())))
                        .toList(),
                false);
    }
}
