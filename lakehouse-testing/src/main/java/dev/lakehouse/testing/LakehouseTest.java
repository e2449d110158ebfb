package dev.lakehouse.testing;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a lakehouse of its own in a temporary folder, as a parameter of the test, of its class's constructor or of
 * a method that runs before or after it. A test fails if it leaves a scan open.
 *
 * <pre>{@code
 * @LakehouseTest
 * class OrdersTest {
 *     @Test
 *     void startsEmpty(Lakehouse lake) {
 *         assertThat(lake.tables()).isEmpty();
 *     }
 * }
 * }</pre>
 */
@java.lang.annotation.Target({ElementType.TYPE, ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ExtendWith(LakehouseExtension.class)
public @interface LakehouseTest {
    /**
     * Puts the lakehouse on a {@link TestClock}, which a test can also take as a parameter.
     *
     * @return when it starts, such as {@code 2024-01-01T00:00:00Z}; by default the system's clock is used
     */
    String clock() default "";
}
