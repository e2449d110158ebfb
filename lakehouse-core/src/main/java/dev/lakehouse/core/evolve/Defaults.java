package dev.lakehouse.core.evolve;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.IcebergValues;
import dev.lakehouse.core.mapping.Mappers;
import java.time.DateTimeException;
import java.util.List;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Checks a column's default as any written value is checked, and gives it the form that a schema holds. */
public record Defaults(Mappers mappers, int formatVersion) {
    /** The first that has defaults. */
    public static final int FORMAT_VERSION = 3;

    public @Nullable Literal<?> literal(NestedField column, @Nullable Object value) {
        if (value == null) {
            return null;
        } else if (formatVersion < FORMAT_VERSION) {
            throw new InvalidInputException("Column '" + column.name()
                    + "' cannot have a default in a table of format version " + formatVersion
                    + ". Call formatVersion(3) in the same alteration.");
        } else if (column.type().isNestedType()) {
            throw new UnsupportedFeatureException("Column '" + column.name() + "' is " + column.type()
                    + ", and only a primitive can have a default.");
        }
        Object checked = IcebergValues.get(mappers.toVector(column, List.of(value)), 0);
        if (checked == null || !survivesJson(column.type(), checked)) {
            throw new InvalidInputException("Column '" + column.name() + "' cannot have the default "
                    + Display.brief(value) + ", which Iceberg's metadata cannot hold.");
        }
        // Iceberg takes a plain long for microseconds.
        return column.type().typeId() == Type.TypeID.TIMESTAMP_NANO
                ? Expressions.nanos((Long) checked)
                : Expressions.lit(checked);
    }

    /** Iceberg would write a default such as infinity, and then be unable to open the table. */
    private static boolean survivesJson(Type type, Object value) {
        try {
            return value.equals(SingleValueParser.fromJson(type, SingleValueParser.toJson(type, value)));
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException unreadable) {
            return false;
        }
    }
}
