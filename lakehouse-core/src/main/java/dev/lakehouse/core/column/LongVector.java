package dev.lakehouse.core.column;

import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * Values of up to eight bytes: booleans as 0 or 1, floats as the bits of the equal double, decimals unscaled, and times
 * as Iceberg counts them. Widening a type therefore leaves the values as they are. A null row holds anything.
 */
public final class LongVector extends Vector {
    private final long[] values;

    public LongVector(Type type, int size, boolean @Nullable [] nulls, long[] values) {
        super(type, size, nulls);
        this.values = values;
    }

    public static LongVector of(Type type, long... values) {
        return new LongVector(type, values.length, null, values);
    }

    /** Tells whether a primitive type is held here rather than in a {@link BytesVector}. */
    public static boolean holds(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DATE, TIME, TIMESTAMP, TIMESTAMP_NANO -> true;
            case DECIMAL -> !Decimals.isWide((DecimalType) type);
            default -> false;
        };
    }

    public static boolean isFloating(Type type) {
        return type.typeId() == Type.TypeID.DOUBLE || type.typeId() == Type.TypeID.FLOAT;
    }

    public long[] values() {
        return values;
    }

    @Override
    public LongVector take(int[] rows, int count) {
        long[] taken = new long[count];
        for (int i = 0; i < count; i++) {
            taken[i] = values[rows[i]];
        }
        return new LongVector(type, count, takeNulls(rows, count), taken);
    }

    @Override
    public LongVector slice(int from, int to) {
        return to - from == size
                ? this
                : new LongVector(type, to - from, sliceNulls(from, to), Arrays.copyOfRange(values, from, to));
    }

    @Override
    public long byteSize(int from, int to) {
        return (long) Long.BYTES * (to - from);
    }

    @Override
    long longAt(int row) {
        return values[row];
    }

    @Override
    public Object value(int row) {
        long value = values[row];
        return switch (typeId) {
            case BOOLEAN -> Boolean.valueOf(value != 0);
            case INTEGER -> Integer.valueOf((int) value);
            case LONG -> Long.valueOf(value);
            case FLOAT -> Float.valueOf((float) Double.longBitsToDouble(value));
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(value));
            case DECIMAL -> BigDecimal.valueOf(value, ((DecimalType) type).scale());
            default -> Times.toJava(type, value);
        };
    }
}
