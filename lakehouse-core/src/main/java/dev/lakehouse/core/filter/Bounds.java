package dev.lakehouse.core.filter;

import dev.lakehouse.core.column.Keys;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What statistics promise about one column in some rows. Whatever they do not say stays possible. */
public final class Bounds {
    public static final Bounds UNKNOWN = new Bounds(null, null, true, true, true);
    public static final Bounds ONLY_NULLS = new Bounds(null, null, true, false, false);

    private static final byte[] NAN = Keys.ofDouble(Double.NaN);

    private final byte @Nullable [] lower;
    private final byte @Nullable [] upper;
    private final boolean mayHaveNull;
    private final boolean mayHaveValue;
    private final boolean mayHaveNaN;

    private Bounds(
            byte @Nullable [] lower,
            byte @Nullable [] upper,
            boolean mayHaveNull,
            boolean mayHaveValue,
            boolean mayHaveNaN) {
        this.lower = lower;
        this.upper = upper;
        this.mayHaveNull = mayHaveNull;
        this.mayHaveValue = mayHaveValue;
        this.mayHaveNaN = mayHaveNaN;
    }

    /** Takes the keys of the least and greatest value other than NaN, or null where they are unknown. */
    public static Bounds between(
            byte @Nullable [] lower, byte @Nullable [] upper, boolean mayHaveNull, boolean mayHaveNaN) {
        // Some writers let a NaN spoil their bounds, and some sort by another order.
        boolean spoiled = mayHaveNaN && (Arrays.equals(lower, NAN) || Arrays.equals(upper, NAN));
        boolean reversed = lower != null && upper != null && Arrays.compareUnsigned(lower, upper) > 0;
        return spoiled || reversed
                ? new Bounds(null, null, mayHaveNull, true, true)
                : new Bounds(lower, upper, mayHaveNull, true, mayHaveNaN);
    }

    /** Describes rows that all equal the first of a vector. */
    public static Bounds constant(Vector value) {
        if (value.isNull(0)) {
            return ONLY_NULLS;
        }
        byte[] key = Keys.of(value, 0);
        return new Bounds(key, key, false, true, false);
    }

    /** Returns a constant if the bounds settle a test for every row, and otherwise the test. */
    public Condition judge(Condition.Test test) {
        if (test instanceof Condition.Null isNull) {
            return mayHaveNull && mayHaveValue ? test : Condition.of(isNull.wanted() == mayHaveNull);
        } else if (!mayHaveValue) {
            return Condition.of(false);
        } else if (test instanceof Condition.Within within) {
            ValueSet.Coverage coverage = within.values().covers(lower, upper);
            if (mayHaveNaN
                    && LongVector.isFloating(test.column().type())
                    && coverage != within.values().covers(NAN, NAN)) {
                return test;
            }
            return switch (coverage) {
                case NONE -> Condition.of(false);
                case SOME -> test;
                case ALL -> mayHaveNull ? test : Condition.of(true);
            };
        }
        return test;
    }
}
