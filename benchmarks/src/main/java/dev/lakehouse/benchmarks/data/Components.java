package dev.lakehouse.benchmarks.data;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads any Java record by position. It is reflective, so it stays out of timed code. */
public final class Components {
    private static final ClassValue<Method[]> ACCESSORS = new ClassValue<>() {
        @Override
        protected Method[] computeValue(Class<?> type) {
            Method[] accessors = Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getAccessor)
                    .toArray(Method[]::new);
            // Spares each call an access check.
            Method.setAccessible(accessors, true);
            return accessors;
        }
    };

    private Components() {}

    /** Returns a record's values, in the order of their declaration. */
    public static @Nullable Object[] of(Record record) {
        Method[] accessors = ACCESSORS.get(record.getClass());
        @Nullable Object[] values = new Object[accessors.length];
        try {
            for (int i = 0; i < values.length; i++) {
                values[i] = accessors[i].invoke(record);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read " + record.getClass(), e);
        }
        return values;
    }
}
