package dev.lakehouse;

import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column in a {@link Batch}. The primitive getters allocate nothing, and throw
 * {@link InvalidInputException} for a null or for a column of another type.
 */
public interface Column {
    /** Returns the Iceberg type. */
    Type type();

    /** Tells whether a row has no value. */
    boolean isNull(int row);

    /** Returns a value of any type, as {@link Row} describes. */
    @Nullable
    Object get(int row);

    /** Returns a boolean. */
    boolean getBoolean(int row);

    /** Returns an int, or a date as days since 1970. */
    int getInt(int row);

    /** Returns an int or a long; a date as days since 1970; or a time or timestamp in its column's unit. */
    long getLong(int row);

    /** Returns a decimal of up to 18 digits without its point: 3.50 gives 350. */
    long getUnscaled(int row);

    /** Returns a float. */
    float getFloat(int row);

    /** Returns a float or a double. */
    double getDouble(int row);

    /** Returns a string. */
    @Nullable
    String getString(int row);
}
