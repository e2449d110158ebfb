package dev.lakehouse.core.text;

import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Times;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.stream.LongStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;

/**
 * Reads the plainest spellings of numbers, dates and timestamps straight from their bytes. It takes only values that
 * could not change what is believed of their column, and leaves all others to {@link Reading}.
 */
final class PlainValues {
    /** What {@link #read} gives for a value that it does not take. */
    static final long OTHER = Long.MIN_VALUE;

    private static final int MAX_DIGITS = 18;
    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(MAX_DIGITS + 1).toArray();

    private static final int DATE_LENGTH = "2026-03-31".length();
    private static final int SECONDS_LENGTH = "2026-03-31 14:30:00".length();
    private static final int MICRO_DIGITS = 6;

    private final Type.TypeID kind;
    private final boolean zoned;
    private final int scale;
    private final long greatest;
    private final boolean takesPoint;

    PlainValues(Type type, boolean takesPoint) {
        this.kind = LongVector.holds(type) ? type.typeId() : Type.TypeID.STRING;
        this.zoned = Times.hasZone(type);
        this.scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
        this.greatest = type instanceof DecimalType decimal && kind == Type.TypeID.DECIMAL
                ? POWERS[decimal.precision()] - 1
                : kind == Type.TypeID.INTEGER ? Integer.MAX_VALUE : Long.MAX_VALUE;
        this.takesPoint = takesPoint;
    }

    /** Returns a value as a {@link LongVector} holds it. */
    long read(byte[] text, int from, int to) {
        return switch (kind) {
            case INTEGER, LONG, DECIMAL, DOUBLE -> number(text, from, to);
            case DATE -> to - from == DATE_LENGTH ? day(text, from) : OTHER;
            case TIMESTAMP -> timestamp(text, from, to);
            default -> OTHER;
        };
    }

    private long number(byte[] text, int from, int to) {
        boolean negative = from < to && text[from] == '-';
        int start = negative ? from + 1 : from;
        int point = to;
        long value = 0;
        for (int at = start; at < to; at++) {
            int digit = text[at] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (text[at] == '.' && takesPoint && point == to && at + 1 < to) {
                point = at;
            } else {
                return OTHER;
            }
        }
        int whole = point - start;
        int places = Math.max(0, to - point - 1);
        if (whole == 0 || (whole > 1 && text[start] == '0')) {
            return OTHER;
        } else if (kind == Type.TypeID.DOUBLE) {
            return whole + places > Evidence.DOUBLE_DIGITS
                    ? OTHER
                    : Double.doubleToLongBits((negative ? -1.0 : 1.0) * value / POWERS[places]);
        } else if (places > scale || whole + scale > MAX_DIGITS) {
            return OTHER;
        }
        value *= POWERS[scale - places];
        return value > greatest ? OTHER : negative ? -value : value;
    }

    private static long day(byte[] text, int at) {
        int year = digits(text, at, 4);
        int month = digits(text, at + 5, 2);
        int day = digits(text, at + 8, 2);
        boolean valid = text[at + 4] == '-'
                && text[at + 7] == '-'
                && year >= 0
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
        return valid ? LocalDate.of(year, month, day).toEpochDay() : OTHER;
    }

    private long timestamp(byte[] text, int from, int to) {
        int end = zoned ? to - 1 : to;
        int places = Math.max(0, end - from - SECONDS_LENGTH - 1);
        if (end - from < SECONDS_LENGTH || places > MICRO_DIGITS || (zoned && text[end] != 'Z')) {
            return OTHER;
        }
        int clock = from + DATE_LENGTH + 1;
        long day = day(text, from);
        int hour = digits(text, clock, 2);
        int minute = digits(text, clock + 3, 2);
        int second = digits(text, clock + 6, 2);
        int fraction = digits(text, end - places, places);
        boolean valid = day != OTHER
                && (text[clock - 1] == 'T' || text[clock - 1] == ' ')
                && text[clock + 2] == ':'
                && text[clock + 5] == ':'
                && (end - from == SECONDS_LENGTH || (text[clock + 8] == '.' && places > 0))
                && (hour | minute | second | fraction) >= 0
                && hour < 24
                && minute < 60
                && second < 60;
        return valid
                ? (((day * 24 + hour) * 60 + minute) * 60 + second) * POWERS[MICRO_DIGITS]
                        + fraction * POWERS[MICRO_DIGITS - places]
                : OTHER;
    }

    /** Returns -1 unless all are digits. */
    private static int digits(byte[] text, int from, int count) {
        int value = 0;
        for (int at = from; at < from + count; at++) {
            if (text[at] < '0' || text[at] > '9') {
                return -1;
            }
            value = value * 10 + text[at] - '0';
        }
        return value;
    }
}
