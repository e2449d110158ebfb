package dev.lakehouse.core.model;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Columns of values in the classes that {@code Row} documents. */
public final class RandomValues {
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final long CALENDAR_DAYS = 700_000;
    private static final List<Long> EDGES = List.of(
            0L,
            1L,
            -1L,
            127L,
            128L,
            -128L,
            -129L,
            3_600_000_000L,
            -3_599_000_001L,
            -MICROS_PER_DAY,
            MICROS_PER_DAY - 1,
            (long) Integer.MIN_VALUE,
            (long) Integer.MAX_VALUE,
            Long.MIN_VALUE,
            Long.MIN_VALUE + 1,
            Long.MAX_VALUE);
    private static final List<Double> FLOATING_EDGES = List.of(
            0.0,
            -0.0,
            0.1,
            -1.0,
            Double.NaN,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.MIN_VALUE,
            Double.MAX_VALUE,
            -Double.MAX_VALUE,
            (double) Float.MIN_VALUE,
            (double) Float.MAX_VALUE);
    private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);
    private static final List<String> CHARACTERS = List.of(
            "a",
            "b",
            "z",
            "A",
            "0",
            " ",
            "%",
            "_",
            "\\",
            "'",
            "\"",
            "?",
            "\n",
            "\0",
            "é",
            "ı",
            "漢",
            "😀",
            Character.toString(0x7f),
            Character.toString(0xd7ff),
            Character.toString(0xffff),
            LAST_CHARACTER);
    /** Their lengths lie around the 16 characters and the 64 bytes at which bounds are cut. */
    private static final List<String> PREFIXES =
            List.of("", "", "", "abcdefghijklmno", "p".repeat(62), "😀".repeat(15), LAST_CHARACTER.repeat(17));

    /** How the values of a column follow each other. */
    public enum Spread {
        EDGES,
        FEW,
        HUNDREDS,
        RUNS,
        /** Steps of one bit width, from 0 to 64. */
        STEPS,
        ANY,
        /** Outgrows its dictionary on the way. */
        FEW_THEN_ANY
    }

    /** How far times and decimals go. */
    public enum Reach {
        TO_THE_LIMITS,
        /** No transform overflows. */
        HALFWAY,
        /** Years have at most four digits, which is all that Python's dates hold. */
        CALENDAR
    }

    /** What a column holds. */
    public record Style(Spread spread, double nullShare, Reach reach) {
        static Style next(Dice dice) {
            return new Style(
                    dice.pick(List.of(Spread.values())),
                    dice.pick(List.of(0.0, 0.0, 0.02, 0.3, 0.3, 0.95, 1.0)),
                    Reach.TO_THE_LIMITS);
        }
    }

    private final Dice dice;
    private final Function<NestedField, Style> styles;

    public RandomValues(Dice dice, Function<NestedField, Style> styles) {
        this.dice = dice;
        this.styles = styles;
    }

    /** Makes rows whose ids count from 0. */
    public List<Map<String, Object>> rows(Schema schema, int count) {
        Supplier<Map<String, Object>> values = struct(schema.asStruct());
        return LongStream.range(0, count)
                .mapToObj(id -> {
                    Map<String, Object> row = values.get();
                    row.put(RandomSchemas.ID.name(), id);
                    return row;
                })
                .toList();
    }

    Supplier<Object> column(NestedField field) {
        Style style = styles.apply(field);
        Supplier<?> values = present(field.type(), style);
        Supplier<Boolean> isNull = () -> field.isOptional() && dice.nextDouble() < style.nullShare();
        Supplier<Boolean> nulls = style.spread() == Spread.RUNS ? inRuns(isNull) : isNull;
        return () -> nulls.get() ? null : values.get();
    }

    private Supplier<?> present(Type type, Style style) {
        if (type.isPrimitiveType()) {
            return primitives(type, style);
        } else if (type.isStructType()) {
            return struct(type.asStructType());
        }
        List<Supplier<Object>> parts =
                type.asNestedType().fields().stream().map(this::column).toList();
        boolean holdsPrimitives = type.asNestedType().fields().stream()
                .allMatch(part -> part.type().isPrimitiveType());
        Supplier<Integer> size = () -> holdsPrimitives && dice.oneIn(300) ? 300 : dice.nextInt(4);
        if (type.isListType()) {
            return () -> dice.list(size.get(), parts.get(0));
        }
        return () -> {
            Map<Object, Object> map = new LinkedHashMap<>();
            Set<Object> keys = new HashSet<>();
            for (Object key : dice.list(size.get(), parts.get(0))) {
                if (keys.add(PlainRows.plain(type.asMapType().keyType(), key))) {
                    map.put(key, parts.get(1).get());
                }
            }
            return map;
        };
    }

    private Supplier<Map<String, Object>> struct(Types.StructType type) {
        Map<String, Supplier<Object>> fields = new LinkedHashMap<>();
        type.fields().forEach(field -> fields.put(field.name(), column(field)));
        return () -> {
            Map<String, Object> struct = new LinkedHashMap<>();
            fields.forEach((name, values) -> struct.put(name, values.get()));
            return struct;
        };
    }

    private Supplier<Object> primitives(Type type, Style style) {
        Supplier<Object> edge = () -> edge(type, style);
        Supplier<Object> any = () -> dice.oneIn(8) ? edge.get() : any(type, style);
        List<Object> few = dice.list(1 + dice.nextInt(5), () -> dice.nextBoolean() ? edge.get() : any.get());
        AtomicLong counter = new AtomicLong();
        return switch (style.spread()) {
            case EDGES -> edge;
            case FEW -> () -> dice.pick(few);
            case HUNDREDS -> {
                List<Object> hundreds = dice.list(300, any);
                yield () -> dice.pick(hundreds);
            }
            case RUNS -> inRuns(any);
            case STEPS -> {
                int width = dice.nextInt(Long.SIZE + 1);
                counter.set(dice.nextLong() >> dice.nextInt(Long.SIZE));
                yield () -> numbered(type, counter.addAndGet(dice.bits(width)), style);
            }
            case ANY -> any;
            case FEW_THEN_ANY -> () -> counter.incrementAndGet() < 200 ? dice.pick(few) : any.get();
        };
    }

    private <T> Supplier<T> inRuns(Supplier<T> values) {
        AtomicReference<T> current = new AtomicReference<>(values.get());
        int meanLength = dice.pick(3, 30, 200);
        return () -> current.updateAndGet(last -> dice.oneIn(meanLength) ? values.get() : last);
    }

    private Object edge(Type type, Style style) {
        return switch (type.typeId()) {
            case FLOAT -> dice.pick(FLOATING_EDGES).floatValue();
            case DOUBLE -> dice.pick(FLOATING_EDGES);
            case STRING -> dice.pick(PREFIXES) + text(dice.nextInt(3));
            case BINARY -> filled(dice.pick(0, 1, 8, 16, 17, 65));
            case FIXED -> filled(((Types.FixedType) type).length());
            case UUID -> new UUID(dice.pick(EDGES), dice.pick(EDGES));
            case DECIMAL -> {
                BigInteger greatest = decimalLimit(type, style).subtract(BigInteger.ONE);
                yield dice.nextBoolean()
                        ? numbered(type, dice.pick(EDGES), style)
                        : decimal(type, dice.nextBoolean() ? greatest : greatest.negate(), style);
            }
            default -> numbered(type, dice.pick(EDGES), style);
        };
    }

    private Object any(Type type, Style style) {
        int length = dice.oneIn(400) ? 5000 : dice.nextInt(20);
        return switch (type.typeId()) {
            case FLOAT -> Float.intBitsToFloat(dice.nextInt());
            case DOUBLE -> Double.longBitsToDouble(dice.nextLong());
            case STRING -> text(length);
            case BINARY -> bytes(length);
            case FIXED -> bytes(((Types.FixedType) type).length());
            case UUID -> new UUID(dice.nextLong(), dice.nextLong());
            case DECIMAL -> decimal(type, new BigInteger(bytes(16)).shiftRight(dice.nextInt(128)), style);
            default -> numbered(type, dice.nextLong() >> dice.nextInt(Long.SIZE), style);
        };
    }

    /** Maps numbers to values so that neighbours mostly stay in order. */
    private static Object numbered(Type type, long number, Style style) {
        return switch (type.typeId()) {
            case BOOLEAN -> (number & 1) == 1;
            case INTEGER -> Integer.valueOf((int) number);
            case LONG -> Long.valueOf(number);
            case FLOAT -> Float.valueOf(number / 8f);
            case DOUBLE -> Double.valueOf(number / 10.0);
            case DECIMAL -> decimal(type, BigInteger.valueOf(number), style);
            case DATE -> LocalDate.ofEpochDay(style.reach() == Reach.CALENDAR ? number % CALENDAR_DAYS : (int) number);
            case TIME -> LocalTime.ofNanoOfDay(Math.floorMod(number, MICROS_PER_DAY) * 1000);
            case TIMESTAMP -> {
                long micros = switch (style.reach()) {
                    case TO_THE_LIMITS -> number;
                    case HALFWAY -> number % (Long.MAX_VALUE / 2);
                    case CALENDAR -> number % (CALENDAR_DAYS * MICROS_PER_DAY);
                };
                Instant time = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
                yield ((Types.TimestampType) type).shouldAdjustToUTC()
                        ? time
                        : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
            }
            case STRING -> "item-" + number;
            case UUID -> new UUID(number, ~number);
            case FIXED -> Arrays.copyOf(BigInteger.valueOf(number).toByteArray(), ((Types.FixedType) type).length());
            default -> BigInteger.valueOf(number).toByteArray();
        };
    }

    private static BigDecimal decimal(Type type, BigInteger unscaled, Style style) {
        return new BigDecimal(unscaled.remainder(decimalLimit(type, style)), ((Types.DecimalType) type).scale());
    }

    private static BigInteger decimalLimit(Type type, Style style) {
        return BigInteger.TEN
                .pow(((Types.DecimalType) type).precision())
                .shiftRight(style.reach() == Reach.HALFWAY ? 1 : 0);
    }

    private String text(int length) {
        return String.join("", dice.list(length, () -> dice.pick(CHARACTERS)));
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        dice.nextBytes(bytes);
        return bytes;
    }

    private byte[] filled(int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) dice.pick(0, 0x7f, 0x80, 0xff));
        return bytes;
    }
}
