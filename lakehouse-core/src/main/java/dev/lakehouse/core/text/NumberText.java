package dev.lakehouse.core.text;

import dev.lakehouse.core.column.Decimals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers as people write them, with either decimal mark. */
final class NumberText {
    private static final Pattern SIGNED =
            Pattern.compile("\\((?<owed>.+)\\)|(?<trailing>.+)-|(?<sign>[-+\\u2212])?(?<digits>.+)");
    private static final Pattern WITH_POINT = unsigned("\\.", ",");
    private static final Pattern WITH_COMMA = unsigned(",", "\\.");
    private static final Pattern NOT_DIGIT = Pattern.compile("\\D");
    private static final Pattern DOUBTFUL =
            Pattern.compile("\\d+[eE]\\d+|\\d+(?:[ '\\u2019]\\d+)+|\\d+(?:\\.\\d+){2,}|\\d+[.,]");
    private static final Map<String, Double> NOT_FINITE =
            Map.of("nan", Double.NaN, "inf", Double.POSITIVE_INFINITY, "infinity", Double.POSITIVE_INFINITY);

    private NumberText() {}

    private static Pattern unsigned(String mark, String group) {
        return Pattern.compile("(?=" + mark + "?\\d)(?<whole>\\d*+|[1-9]\\d{0,2}(?:(?:" + group
                + "|[ '\\u2019])\\d{3})++|[1-9]\\d?(?:,\\d\\d)+,\\d{3}(?=\\.))" + "(?:" + mark
                + "(?<fraction>\\d*+))?(?<exponent>[eE][-+]?\\d{1,3})?");
    }

    /** Takes a number that JSON has typed as one. */
    static Reading of(Number number) {
        BigDecimal exact = Decimals.of(number);
        return exact == null
                ? new Reading(Set.of(Trait.NUMBER, Trait.NOT_FINITE), number, null)
                : new Reading(sized(EnumSet.of(Trait.NUMBER), exact), exact, null);
    }

    /** {@code mark} is null unless the user has named one. */
    static Optional<Reading> read(String text, @Nullable Character mark) {
        Matcher signed = SIGNED.matcher(text);
        if (!signed.matches()) {
            return Optional.empty();
        }
        boolean unusual = signed.group("digits") == null;
        String digits = signed.group(unusual ? signed.group("owed") != null ? "owed" : "trailing" : "digits");
        boolean plus = "+".equals(signed.group("sign"));
        boolean negative = unusual || (signed.group("sign") != null && !plus);
        Double special = NOT_FINITE.get(digits.toLowerCase(Locale.ROOT));
        if (special != null) {
            return Optional.of(of(negative ? -special : special));
        }
        BigDecimal point = mark != null && mark != '.' ? null : parse(WITH_POINT, digits, negative);
        BigDecimal comma = mark != null && mark != ',' ? null : parse(WITH_COMMA, digits, negative);
        BigDecimal value = point != null ? point : comma;
        if (value == null) {
            return Optional.empty();
        }
        Set<Trait> traits = EnumSet.of(Trait.NUMBER);
        if (DOUBTFUL.matcher(digits).matches() || (unusual && value.scale() <= 0)) {
            traits.add(Trait.DOUBTFUL);
        } else if (point == null || comma == null) {
            traits.add(point != null ? Trait.POINT : Trait.COMMA);
        }
        if ((plus && value.scale() <= 0)
                || (digits.length() > 1 && digits.charAt(0) == '0' && Character.isDigit(digits.charAt(1)))) {
            traits.add(Trait.IDENTIFIER);
        }
        if (point != null && comma != null && point.compareTo(comma) != 0) {
            traits.add(digits.contains(".") ? Trait.POINT_OR_GROUP : Trait.COMMA_OR_GROUP);
            return Optional.of(new Reading(traits, point, comma));
        }
        return Optional.of(new Reading(sized(traits, value), value, null));
    }

    private static @Nullable BigDecimal parse(Pattern form, String digits, boolean negative) {
        Matcher parts = form.matcher(digits);
        if (!parts.matches()) {
            return null;
        }
        return new BigDecimal((negative ? "-0" : "0")
                + NOT_DIGIT.matcher(parts.group("whole")).replaceAll("") + "."
                + Objects.toString(parts.group("fraction"), "") + Objects.toString(parts.group("exponent"), ""));
    }

    private static Set<Trait> sized(Set<Trait> traits, BigDecimal number) {
        if (number.scale() > 0) {
            traits.add(Trait.FRACTION);
        } else if (number.precision() - number.scale() > 19
                || number.toBigInteger().bitLength() >= Long.SIZE) {
            traits.add(Trait.BEYOND_LONG);
        }
        if (!isDouble(number)) {
            traits.add(Trait.BEYOND_DOUBLE);
        }
        return traits;
    }

    /** Tells whether the nearest double gives the number back, when it is printed with as many digits. */
    static boolean isDouble(BigDecimal number) {
        if (number.precision() <= Evidence.DOUBLE_DIGITS && Math.abs((long) number.scale()) < 290) {
            return true;
        }
        double nearest = number.doubleValue();
        return Double.isFinite(nearest)
                && (new BigDecimal(nearest)
                                        .round(new MathContext(number.precision()))
                                        .compareTo(number)
                                == 0
                        || BigDecimal.valueOf(nearest).compareTo(number) == 0);
    }
}
