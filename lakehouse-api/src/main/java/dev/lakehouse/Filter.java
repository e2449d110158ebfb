package dev.lakehouse;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A condition on rows, with the meaning that it has in SQL: a comparison with null is neither true nor false, NaN equals
 * itself and is greater than every number, and -0.0 equals 0.0. {@code toString()} gives it as SQL.
 *
 * <pre>{@code
 * import static dev.lakehouse.Filter.col;
 *
 * orders.scan().where(col("total").gt(100).and(col("customer").in("ada", "bob")));
 * }</pre>
 */
public sealed interface Filter {
    /** Is true for every row. */
    static Filter all() {
        return new And(List.of());
    }

    /** Names a column to test. {@code address.city} names a field of a struct. */
    static ColumnRef col(String name) {
        return new ColumnRef(requireNonNull(name, "name"));
    }

    /**
     * Takes a condition in SQL, which is parsed when it is used.
     *
     * @param parameters one value for each {@code ?}; in {@code in (?)}, a collection stands for its elements
     */
    static Filter sql(String condition, @Nullable Object @Nullable ... parameters) {
        // Java passes a lone null argument as a null array.
        return new Sql(
                requireNonNull(condition, "condition"),
                parameters == null ? Collections.singletonList(null) : Arrays.asList(parameters));
    }

    /** Is true where this and the other filter both are. */
    default Filter and(Filter other) {
        Stream<Filter> mine = this instanceof And and ? and.filters().stream() : Stream.of(this);
        return new And(Stream.concat(mine, Stream.of(other)).toList());
    }

    /** Is true where this or the other filter is. */
    default Filter or(Filter other) {
        Stream<Filter> mine = this instanceof Or or ? or.filters().stream() : Stream.of(this);
        return new Or(Stream.concat(mine, Stream.of(other)).toList());
    }

    /** Is true where this filter is false. */
    default Filter not() {
        return this instanceof Not not ? not.filter() : new Not(this);
    }

    /** A column, ready to be tested. It can also stand for the value in a comparison: {@code col("a").gt(col("b"))}. */
    record ColumnRef(String name) {
        /** {@code column = value}. */
        public Filter eq(@Nullable Object value) {
            return new Comparison(name, Operator.EQ, value);
        }

        /** {@code column <> value}. */
        public Filter ne(@Nullable Object value) {
            return new Comparison(name, Operator.NE, value);
        }

        /** {@code column < value}. */
        public Filter lt(@Nullable Object value) {
            return new Comparison(name, Operator.LT, value);
        }

        /** {@code column <= value}. */
        public Filter le(@Nullable Object value) {
            return new Comparison(name, Operator.LE, value);
        }

        /** {@code column > value}. */
        public Filter gt(@Nullable Object value) {
            return new Comparison(name, Operator.GT, value);
        }

        /** {@code column >= value}. */
        public Filter ge(@Nullable Object value) {
            return new Comparison(name, Operator.GE, value);
        }

        /** {@code column between low and high}, both included. */
        public Filter between(@Nullable Object low, @Nullable Object high) {
            return ge(low).and(le(high));
        }

        /** {@code column in (values)}. */
        public Filter in(@Nullable Object... values) {
            return in(Arrays.asList(values));
        }

        /** {@code column in (values)}. With no values it is false. */
        public Filter in(Collection<?> values) {
            return new In(name, new ArrayList<>(values));
        }

        /** {@code column is null}. */
        public Filter isNull() {
            return new IsNull(name);
        }

        /** {@code column is not null}. */
        public Filter isNotNull() {
            return isNull().not();
        }

        /** {@code column like pattern}: {@code %} is any text, {@code _} is any character, and {@code \} escapes. */
        public Filter like(String pattern) {
            return new Like(name, requireNonNull(pattern, "pattern"));
        }

        /** Is true where the text begins with exactly these characters. */
        public Filter startsWith(String prefix) {
            return like(prefix.replaceAll("[%_\\\\]", "\\\\$0") + "%");
        }
    }

    /** The ways to compare a column with a value. */
    enum Operator {
        EQ("="),
        NE("<>"),
        LT("<"),
        LE("<="),
        GT(">"),
        GE(">=");

        private final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }

        /** Returns it as SQL spells it. */
        public String symbol() {
            return symbol;
        }

        /** Returns the operator that means the same when its two sides change places. */
        public Operator mirrored() {
            return switch (this) {
                case EQ, NE -> this;
                case LT -> GT;
                case LE -> GE;
                case GT -> LT;
                case GE -> LE;
            };
        }
    }

    /** See {@link Filter#sql}. */
    record Sql(String condition, List<@Nullable Object> parameters) implements Filter {
        /** Copies the parameters. */
        public Sql {
            parameters = parameters.stream().toList();
        }

        @Override
        public String toString() {
            return "(" + condition + ")";
        }
    }

    /** A column compared with a value, or with another column. */
    record Comparison(
            String column, Operator operator, @Nullable Object value) implements Filter {
        @Override
        public String toString() {
            return SqlText.name(column) + " " + operator.symbol + " " + SqlText.literal(value);
        }
    }

    /** A column that equals one of some values. */
    record In(String column, List<@Nullable Object> values) implements Filter {
        /** Copies the values. */
        public In {
            values = values.stream().toList();
        }

        @Override
        public String toString() {
            return SqlText.name(column) + " in "
                    + values.stream().map(SqlText::literal).collect(Collectors.joining(", ", "(", ")"));
        }
    }

    /** A column without a value. */
    record IsNull(String column) implements Filter {
        @Override
        public String toString() {
            return SqlText.name(column) + " is null";
        }
    }

    /** See {@link ColumnRef#like}. */
    record Like(String column, String pattern) implements Filter {
        @Override
        public String toString() {
            return SqlText.name(column) + " like " + SqlText.literal(pattern)
                    + (pattern.contains("\\") ? " escape '\\'" : "");
        }
    }

    /** The opposite of a filter. */
    record Not(Filter filter) implements Filter {
        @Override
        public String toString() {
            return filter instanceof IsNull isNull
                    ? SqlText.name(isNull.column()) + " is not null"
                    : "not (" + filter + ")";
        }
    }

    /** Filters that must all hold. With none it is true. */
    record And(List<Filter> filters) implements Filter {
        /** Copies the filters. */
        public And {
            filters = List.copyOf(filters);
        }

        @Override
        public String toString() {
            return filters.isEmpty() ? "true" : SqlText.join(filters, " and ");
        }
    }

    /** Filters of which one must hold. With none it is false. */
    record Or(List<Filter> filters) implements Filter {
        /** Copies the filters. */
        public Or {
            filters = List.copyOf(filters);
        }

        @Override
        public String toString() {
            return filters.isEmpty() ? "false" : SqlText.join(filters, " or ");
        }
    }
}
