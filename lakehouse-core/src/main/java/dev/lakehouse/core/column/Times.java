package dev.lakehouse.core.column;

import dev.lakehouse.InvalidInputException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Converts between {@code java.time} and the counts that Iceberg stores. Nothing here uses the default time zone. */
public final class Times {
    /** Further back than any column reaches, and near enough for {@code java.time}. */
    private static final Duration FOREVER = Duration.ofDays(365L * 10_000_000);

    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private Times() {}

    public static boolean isTemporal(Type.TypeID id) {
        return id == Type.TypeID.DATE
                || id == Type.TypeID.TIME
                || id == Type.TypeID.TIMESTAMP
                || id == Type.TypeID.TIMESTAMP_NANO;
    }

    /** Tells whether a type is a timestamp that names an instant, rather than a reading of a wall clock. */
    public static boolean hasZone(Type type) {
        return type instanceof Types.TimestampType micros
                ? micros.shouldAdjustToUTC()
                : type instanceof Types.TimestampNanoType nanos && nanos.shouldAdjustToUTC();
    }

    /** Returns how many units of a time or timestamp type make a second. */
    public static long unitsPerSecond(Type type) {
        return type.typeId() == Type.TypeID.TIMESTAMP_NANO ? NANOS_PER_SECOND : MICROS_PER_SECOND;
    }

    /** Returns the class that {@link #toJava} gives. */
    public static Class<?> javaClass(Type type) {
        return switch (type.typeId()) {
            case DATE -> LocalDate.class;
            case TIME -> LocalTime.class;
            default -> hasZone(type) ? Instant.class : LocalDateTime.class;
        };
    }

    static Object toJava(Type type, long count) {
        if (type.typeId() == Type.TypeID.DATE) {
            return LocalDate.ofEpochDay(count);
        } else if (type.typeId() == Type.TypeID.TIME) {
            return LocalTime.ofNanoOfDay(count * 1000);
        }
        boolean nano = type.typeId() == Type.TypeID.TIMESTAMP_NANO;
        long seconds = nano ? Math.floorDiv(count, NANOS_PER_SECOND) : Math.floorDiv(count, MICROS_PER_SECOND);
        int nanos = (int) (nano ? count - seconds * NANOS_PER_SECOND : (count - seconds * MICROS_PER_SECOND) * 1000);
        return hasZone(type)
                ? Instant.ofEpochSecond(seconds, nanos)
                : LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC);
    }

    /**
     * Counts a value in the type's unit, cutting off what is finer.
     *
     * @throws ClassCastException if the value is of another kind than the type
     * @throws ArithmeticException if the count does not fit the type
     */
    public static long toCount(Type type, Object value) {
        if (type.typeId() == Type.TypeID.DATE) {
            return Math.toIntExact(((LocalDate) value).toEpochDay());
        } else if (type.typeId() == Type.TypeID.TIME) {
            return ((LocalTime) value).toNanoOfDay() / 1000;
        }
        Instant instant = hasZone(type) ? toInstant(value) : ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
        boolean nano = type.typeId() == Type.TypeID.TIMESTAMP_NANO;
        long unit = nano ? NANOS_PER_SECOND : MICROS_PER_SECOND;
        long fraction = nano ? instant.getNano() : instant.getNano() / 1000;
        // Borrowing a second keeps the product in range for the earliest counts.
        int borrow = instant.getEpochSecond() < 0 ? 1 : 0;
        return Math.addExact(Math.multiplyExact(instant.getEpochSecond() + borrow, unit), fraction - borrow * unit);
    }

    /** Refuses a column that is neither a date nor a timestamp. {@code use} starts the sentence that says so. */
    public static void checkDated(NestedField column, String use) {
        if (!isTemporal(column.type().typeId()) || column.type().typeId() == Type.TypeID.TIME) {
            throw new InvalidInputException("Column '" + column.name() + "' is " + column.type() + ". " + use
                    + " needs a date or a timestamp.");
        }
    }

    /** Returns a moment that lies an age before another, as a value of such a column. One without a zone is in UTC. */
    public static Object before(Type type, Instant now, Duration age) {
        OffsetDateTime then = now.atOffset(ZoneOffset.UTC).minus(Collections.min(List.of(age, FOREVER)));
        return type.typeId() == Type.TypeID.DATE
                ? then.toLocalDate()
                : hasZone(type) ? then.toInstant() : then.toLocalDateTime();
    }

    private static Instant toInstant(Object value) {
        if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        }
        return value instanceof ZonedDateTime time ? time.toInstant() : (Instant) value;
    }
}
