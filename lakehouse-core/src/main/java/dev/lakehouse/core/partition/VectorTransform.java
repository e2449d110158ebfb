package dev.lakehouse.core.partition;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.IcebergValues;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Times;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.column.VectorBuilder;
import java.time.Duration;
import java.time.LocalDate;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** One transform, bound to the type of its source column. */
public final class VectorTransform {
    private static final int EPOCH_YEAR = 1970;

    private final Type sourceType;
    private final Type resultType;
    private final Transform<?, ?> transform;
    private final @Nullable LongUnaryOperator timeUnit;

    public VectorTransform(Transform<?, ?> transform, Type sourceType) {
        this.sourceType = sourceType;
        // Iceberg ties a spec's transforms to the types of their day, and the column may have been widened since.
        this.transform = Transforms.fromString(transform.toString());
        this.resultType = this.transform.getResultType(sourceType);
        this.timeUnit = timeUnit(transform.toString(), sourceType);
    }

    /**
     * Returns the spec's count of whole units since 1970, or null if the transform is of another kind. Iceberg's own
     * functions box every value, and put some instants before 1970 into the unit before theirs.
     */
    private static @Nullable LongUnaryOperator timeUnit(String transform, Type type) {
        long perHour = Times.unitsPerSecond(type) * Duration.ofHours(1).toSeconds();
        long perDay = type.typeId() == Type.TypeID.DATE
                ? 1
                : perHour * Duration.ofDays(1).toHours();
        return switch (transform) {
            case "hour" -> value -> Math.floorDiv(value, perHour);
            case "day" -> value -> Math.floorDiv(value, perDay);
            case "month" -> value -> months(Math.floorDiv(value, perDay));
            case "year" -> value -> Math.floorDiv(months(Math.floorDiv(value, perDay)), 12);
            default -> null;
        };
    }

    private static long months(long days) {
        LocalDate date = LocalDate.ofEpochDay(Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, days)));
        return (date.getYear() - EPOCH_YEAR) * 12L + date.getMonthValue() - 1;
    }

    public Type resultType() {
        return resultType;
    }

    @Nullable
    LongUnaryOperator timeUnit() {
        return timeUnit;
    }

    /** Returns a flat vector of the transformed values. */
    public Vector apply(Vector source) {
        if (transform.isIdentity()) {
            return source.flat();
        }
        return timeUnit != null ? countUnits((LongVector) source.flat(), timeUnit) : applyIceberg(source);
    }

    private Vector countUnits(LongVector times, LongUnaryOperator unit) {
        long[] counts = new long[times.size()];
        for (int row = 0; row < counts.length; row++) {
            counts[row] = times.isNull(row) ? 0 : unit.applyAsLong(times.values()[row]);
            if (counts[row] != (int) counts[row]) {
                throw new InvalidInputException(
                        "The time " + times.get(row) + " is too far from 1970 for the transform " + transform + ".");
            }
        }
        return new LongVector(resultType, counts.length, times.nulls(), counts);
    }

    @SuppressWarnings("unchecked") // IcebergValues gives the class that the source type asks for.
    private Vector applyIceberg(Vector source) {
        Function<@Nullable Object, @Nullable Object> function =
                ((Transform<Object, Object>) transform).bind(sourceType);
        VectorBuilder results = VectorBuilder.of(resultType);
        for (int row = 0; row < source.size(); row++) {
            Object result = function.apply(IcebergValues.get(source, row));
            if (result == null) {
                results.addNull();
            } else {
                results.addRange(IcebergValues.toVector(resultType, result), 0, 1);
            }
        }
        return results.build();
    }
}
