package dev.lakehouse;

import java.util.Locale;

/**
 * What a role sees in place of a column's values. The column keeps its type, and nulls stay null.
 *
 * @param value that of {@link #fixed}, and otherwise empty
 */
public record Mask(Kind kind, String value) {
    /** The kinds of mask. */
    public enum Kind {
        NULL,
        FIXED,
        HASH,
        FIRST_FOUR,
        LAST_FOUR,
        YEAR
    }

    /** Null, for a column of any type. */
    public static Mask nulls() {
        return new Mask(Kind.NULL, "");
    }

    /** One value in place of every other. It is given as text, such as {@code 0} or {@code 1970-01-01}. */
    public static Mask fixed(String value) {
        return new Mask(Kind.FIXED, value);
    }

    /** HMAC-SHA256 under the lakehouse's own key, so that equal values of one type still join. For text, binary, UUIDs and integers. */
    public static Mask hash() {
        return new Mask(Kind.HASH, "");
    }

    /** Text such as {@code 4111****}. Of four characters or fewer, none is shown. */
    public static Mask firstFour() {
        return new Mask(Kind.FIRST_FOUR, "");
    }

    /** Text such as {@code ****1111}. Of four characters or fewer, none is shown. */
    public static Mask lastFour() {
        return new Mask(Kind.LAST_FOUR, "");
    }

    /** The start of the year, in UTC, for dates and timestamps. */
    public static Mask year() {
        return new Mask(Kind.YEAR, "");
    }

    /** Gives text such as {@code last-four} or {@code fixed:0}. */
    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', '-') + (kind == Kind.FIXED ? ":" + value : "");
    }
}
