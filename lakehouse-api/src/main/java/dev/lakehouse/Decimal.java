package dev.lakehouse;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the column type of a {@code BigDecimal} in a record or bean.
 *
 * <pre>{@code
 * record Order(long id, @Decimal(precision = 12, scale = 2) BigDecimal total) {}
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD, ElementType.TYPE_USE})
public @interface Decimal {
    /** The number of digits in all, from 1 to 38. */
    int precision();

    /** The number of digits after the point. */
    int scale();
}
