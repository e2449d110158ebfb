package dev.lakehouse.core.model;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;

/** A transform of a column, to partition or sort by. */
public record Term(ColumnPath column, String transform, int size) {
    /** A term with its direction. */
    public record Sort(Term term, boolean descending, boolean nullsLast) {
        String text() {
            return term.text() + (descending ? " desc" : " asc") + (nullsLast ? " nulls last" : " nulls first");
        }

        public Comparator<Map<String, Object>> order() {
            Comparator<Object> ascending = SpecOrder::compare;
            Comparator<Object> values = descending ? ascending.reversed() : ascending;
            return Comparator.comparing(
                    term::of, nullsLast ? Comparator.nullsLast(values) : Comparator.nullsFirst(values));
        }
    }

    static Term next(Dice dice, ColumnPath column) {
        return new Term(column, dice.oneIn(12) ? "void" : dice.pick(transforms(column.type())), 1 + dice.nextInt(4));
    }

    /** Lists the transforms that a type allows, other than void. */
    public static List<String> transforms(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN, FLOAT, DOUBLE -> List.of("identity");
            case DATE -> List.of("identity", "bucket", "year", "month", "day");
            case TIMESTAMP -> List.of("identity", "bucket", "year", "month", "day", "hour");
            case TIME, UUID, FIXED -> List.of("identity", "bucket");
            default -> List.of("identity", "bucket", "truncate");
        };
    }

    String text() {
        boolean sized = transform.equals("bucket") || transform.equals("truncate");
        return transform + "(" + (sized ? size + ", " : "") + column.name() + ")";
    }

    /** Returns a row's value in the class that manifests use. Times follow the spec's words, not Iceberg's code. */
    public Object of(Map<String, Object> row) {
        Object value = column.in(row);
        if (value == null || transform.equals("void")) {
            return null;
        }
        Type type = column.type();
        Function<Object, ?> library = switch (transform) {
            case "identity" -> Function.identity();
            case "bucket" -> Transforms.bucket(size).bind(type);
            case "truncate" -> Transforms.truncate(size).bind(type);
            default -> null;
        };
        return library == null ? unitsSince1970(PlainRows.instant(value)) : library.apply(stored(type, value));
    }

    private int unitsSince1970(Instant time) {
        LocalDate date = LocalDate.ofInstant(time, ZoneOffset.UTC);
        return Math.toIntExact(
                switch (transform) {
                    case "year" -> date.getYear() - 1970;
                    case "month" -> (date.getYear() - 1970) * 12 + date.getMonthValue() - 1;
                    case "day" -> date.toEpochDay();
                    default ->
                        date.toEpochDay() * 24 + time.atOffset(ZoneOffset.UTC).getHour();
                });
    }

    /** Returns a value in the class that manifests use. */
    public static Object stored(Type type, Object value) {
        return switch (type.typeId()) {
            case DATE -> Integer.valueOf((String) PlainRows.plain(type, value));
            case TIME, TIMESTAMP -> Long.valueOf((String) PlainRows.plain(type, value));
            case FIXED, BINARY -> ByteBuffer.wrap((byte[]) value);
            default -> value;
        };
    }
}
