package dev.lakehouse.core.filter;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.IcebergValues;
import dev.lakehouse.core.column.Keys;
import dev.lakehouse.core.column.Vector;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Reads a value of any primitive type from text, as a filter's literals are read. */
public final class TextValues {
    private TextValues() {}

    /** Returns a vector of the one value, or null if the text is no value that the column can hold. */
    public static @Nullable Vector parse(NestedField column, String text) {
        Type type = column.type();
        try {
            byte[] key = Literal.of(column, text).greatestEqual();
            return key != null && ValueSet.domain(type).contains(key, 0, key.length)
                    ? narrowed(Keys.toVector(type, key))
                    : null;
        } catch (InvalidInputException unparsable) {
            return null;
        }
    }

    /** Literals are read as doubles, and a float column holds floats. */
    private static Vector narrowed(Vector value) {
        return value.type().typeId() == Type.TypeID.FLOAT
                ? IcebergValues.toVector(value.type(), value.getFloat(0))
                : value;
    }
}
