package dev.lakehouse.core.text;

import dev.lakehouse.core.column.Display;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values are read where they could mean two things. Null means that nothing has settled it.
 *
 * @param pointByDefault whether {@code 1.234} has a fraction even so. It may not where semicolons hint at decimal commas
 */
record Spelling(@Nullable Boolean decimalComma, @Nullable Boolean monthFirst, boolean pointByDefault) {
    /** A column's own values decide, and otherwise those of all columns together. */
    static Spelling of(Evidence own, Set<Trait> all, boolean semicolons) {
        // Another column's "1,2" may be a list, and without semicolons is too little to make 1.234 a thousand times
        // more.
        boolean alone = !semicolons && own.has(Trait.POINT_OR_GROUP) && all.contains(Trait.COMMA);
        return new Spelling(
                choose(own, alone ? Set.of() : all, Trait.COMMA, Trait.POINT),
                choose(own, all, Trait.MONTH_FIRST, Trait.DAY_FIRST),
                !semicolons && !all.contains(Trait.COMMA) && !own.has(Trait.COMMA));
    }

    private static @Nullable Boolean choose(Evidence own, Set<Trait> all, Trait yes, Trait no) {
        Predicate<Trait> seen = own.has(yes) || own.has(no) ? own::has : all::contains;
        return seen.test(yes) == seen.test(no) ? null : seen.test(yes);
    }

    /** Tells whether every point in a number is a decimal point. */
    boolean isPoint() {
        return decimalComma == null ? pointByDefault : !decimalComma;
    }

    /** Returns the one meaning of a number or a date. */
    Object meaning(Reading reading, Object text) {
        Object value = reading.value();
        Object other = reading.other();
        if (value == null) {
            throw new Ambiguity(
                    Display.brief(text)
                            + " does not tell its century. Say how dates are written, as in dateFormat(\"dd/MM/yy\"), which reads 2000 to 2099");
        }
        if (reading.has(Trait.POINT_OR_GROUP) && isPoint()) {
            return value;
        }
        Boolean choice = reading.has(Trait.NUMBER) ? decimalComma : monthFirst;
        if (other == null || choice != null) {
            return other != null && Boolean.TRUE.equals(choice) ? other : value;
        }
        throw new Ambiguity(Display.brief(text) + " could be " + Display.brief(value) + " or " + Display.brief(other)
                + ". Say which with "
                + (reading.has(Trait.NUMBER)
                        ? "decimalMark('.') or decimalMark(',')"
                        : "dateFormat(\"dd/MM/yyyy\") or dateFormat(\"MM/dd/yyyy\")"
                                .replace("/", text.toString().contains("/") ? "/" : "-")));
    }

    /** A value that is not wrong, and so fails the load even where bad rows are set aside. */
    static final class Ambiguity extends RuntimeException {
        Ambiguity(String message) {
            super(message + ", or keep it as text with columnType(...).");
        }
    }
}
