package dev.lakehouse;

import java.util.Map;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One immutable row. Two rows are equal when they have the same column names and values.
 *
 * <p>Values are boxed primitives, {@code String}, {@code BigDecimal}, {@code LocalDate}, {@code LocalTime},
 * {@code LocalDateTime}, {@code Instant}, {@code UUID}, {@code byte[]}, {@code List} and {@code Map}. A struct is a
 * {@code Map} from field name to value.
 */
public interface Row {
    /** Returns the columns. */
    Schema schema();

    /** Returns a column's value. The name matches exactly, or else ignoring case and snake or camel spelling. */
    @Nullable
    Object get(String column);

    /** Returns the value at a position, counted from 0. */
    @Nullable
    Object get(int position);

    /** Returns a column's value as a Java type that holds it exactly, such as a record for a struct. */
    <T> @Nullable T get(String column, Class<T> type);

    /** Returns the values by column name, in column order. */
    Map<String, @Nullable Object> toMap();
}
