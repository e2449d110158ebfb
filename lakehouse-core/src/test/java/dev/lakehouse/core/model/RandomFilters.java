package dev.lakehouse.core.model;

import dev.lakehouse.Filter;
import dev.lakehouse.core.model.RandomValues.Style;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;

/** Filters on a table, each in three forms: typed, as SQL text, and as what SQL says that it means. */
public final class RandomFilters {
    private final Dice dice;
    private final RandomTable table;
    private final List<ColumnPath> columns;

    /** In this order, AND is the least of its parts and OR the greatest. */
    private enum Truth {
        FALSE,
        UNKNOWN,
        TRUE;

        static Truth of(boolean value) {
            return value ? TRUE : FALSE;
        }

        Truth not() {
            return this == UNKNOWN ? this : of(this == FALSE);
        }

        static Truth join(boolean all, Stream<Truth> parts) {
            return parts.reduce(of(all), (left, right) -> (left.compareTo(right) < 0) == all ? left : right);
        }
    }

    /** One filter. */
    public static final class Case {
        public final Filter typed;
        public final String sql;
        public final List<Object> parameters;
        private final Function<Map<String, Object>, Truth> meaning;

        private Case(Filter typed, String sql, List<Object> parameters, Function<Map<String, Object>, Truth> meaning) {
            this.typed = typed;
            this.sql = sql;
            this.parameters = parameters;
            this.meaning = meaning;
        }

        public boolean keeps(Map<String, Object> row) {
            return meaning.apply(row) == Truth.TRUE;
        }

        private Case negatedAs(String text) {
            return new Case(typed.not(), text, parameters, meaning.andThen(Truth::not));
        }
    }

    public RandomFilters(Dice dice, RandomTable table) {
        this.dice = dice;
        this.table = table;
        this.columns = new ArrayList<>(ColumnPath.all(table.schema()));
        columns.addAll(ColumnPath.primitives(table.schema()));
        table.partitioning().forEach(term -> columns.addAll(List.of(term.column(), term.column())));
    }

    public Case next() {
        return tree(dice.pick(0, 0, 1, 1, 3));
    }

    private Case tree(int depth) {
        if (depth == 0) {
            return test(dice.pick(columns));
        } else if (dice.oneIn(4)) {
            Case inner = tree(depth - 1);
            return inner.negatedAs("not (" + inner.sql + ")");
        }
        boolean all = dice.nextBoolean();
        List<Case> parts = dice.list(2 + dice.nextInt(2), () -> tree(dice.nextInt(depth)));
        return new Case(
                parts.stream()
                        .map(part -> part.typed)
                        .reduce(all ? Filter::and : Filter::or)
                        .orElseThrow(),
                parts.stream().map(part -> part.sql).collect(Collectors.joining(all ? " and " : " or ", "(", ")")),
                parts.stream().flatMap(part -> part.parameters.stream()).toList(),
                row -> Truth.join(all, parts.stream().map(part -> part.meaning.apply(row))));
    }

    private Case test(ColumnPath column) {
        int kind = column.type().isPrimitiveType() ? dice.nextInt(12) : 0;
        return switch (kind) {
            case 0 ->
                maybeNegated(
                        "is null",
                        "is not null",
                        new Case(
                                Filter.col(column.name()).isNull(),
                                column.sql() + " is null",
                                List.of(),
                                row -> Truth.of(column.in(row) == null)));
            case 1, 2 -> maybeNegated("in (", "not in (", in(column));
            case 3 -> maybeNegated("between", "not between", between(column));
            default ->
                kind < 8 && column.type().typeId() == Type.TypeID.STRING
                        ? maybeNegated("like", "not like", like(column))
                        : comparison(column);
        };
    }

    private Case maybeNegated(String words, String opposite, Case test) {
        return dice.oneIn(3) ? test.negatedAs(test.sql.replaceFirst(Pattern.quote(words), opposite)) : test;
    }

    private Case comparison(ColumnPath column) {
        Object value = literal(column);
        Filter.ColumnRef ref = Filter.col(column.name());
        return switch (dice.nextInt(8)) {
            case 0 -> comparison(column, ref.ne(value), "<>", value, order -> order != 0);
            case 1 -> comparison(column, ref.lt(value), "<", value, order -> order < 0);
            case 2 -> comparison(column, ref.le(value), "<=", value, order -> order <= 0);
            case 3 -> comparison(column, ref.gt(value), ">", value, order -> order > 0);
            case 4 -> comparison(column, ref.ge(value), ">=", value, order -> order >= 0);
            default -> comparison(column, ref.eq(value), "=", value, order -> order == 0);
        };
    }

    private Case comparison(ColumnPath column, Filter typed, String operator, Object value, IntPredicate holds) {
        List<Object> parameters = new ArrayList<>();
        String sql = column.sql() + " " + operator + " " + spell(value, parameters);
        return new Case(typed, sql, parameters, row -> compare(column.in(row), value, holds));
    }

    private Case between(ColumnPath column) {
        Object low = literal(column);
        Object high = literal(column);
        List<Object> parameters = new ArrayList<>();
        return new Case(
                Filter.col(column.name()).between(low, high),
                column.sql() + " between " + spell(low, parameters) + " and " + spell(high, parameters),
                parameters,
                row -> Truth.join(
                        true,
                        Stream.of(
                                compare(column.in(row), low, order -> order >= 0),
                                compare(column.in(row), high, order -> order <= 0))));
    }

    /** Some lists are longer than the 200 values at which Iceberg's own pruning gives up. */
    private Case in(ColumnPath column) {
        boolean longList = table.rows().size() < 1000 && dice.oneIn(15);
        List<Object> values = dice.list(longList ? 210 : 1 + dice.nextInt(4), () -> literal(column));
        List<Object> parameters = new ArrayList<>();
        return new Case(
                Filter.col(column.name()).in(values),
                values.stream()
                        .map(value -> spell(value, parameters))
                        .collect(Collectors.joining(", ", column.sql() + " in (", ")")),
                parameters,
                row -> Truth.join(
                        false, values.stream().map(value -> compare(column.in(row), value, order -> order == 0))));
    }

    /** Turns some characters of a value into wildcards. */
    private Case like(ColumnPath column) {
        Object sample = literal(column);
        int[] characters = String.valueOf(sample)
                .codePoints()
                .limit(dice.pick(1, 3, 17, 80))
                .toArray();
        int wildcardOdds = dice.pick(3 + characters.length / 2, 1000);
        List<String> tokens = new ArrayList<>();
        for (int character : characters) {
            tokens.add(dice.oneIn(wildcardOdds) ? dice.pick(List.of("%", "_")) : "=" + Character.toString(character));
        }
        tokens.addAll(dice.oneIn(4) ? List.of() : List.of("%"));
        Predicate<String> matches = Pattern.compile(
                        tokens.stream()
                                .map(token -> token.equals("%")
                                        ? ".*"
                                        : token.equals("_") ? "." : Pattern.quote(token.substring(1)))
                                .collect(Collectors.joining()),
                        Pattern.DOTALL)
                .asMatchPredicate();
        List<Object> parameters = new ArrayList<>();
        return new Case(
                Filter.col(column.name()).like(pattern(tokens, "\\")),
                column.sql() + " like " + spell(pattern(tokens, "!"), parameters) + " escape '!'",
                parameters,
                row -> column.in(row) instanceof String text ? Truth.of(matches.test(text)) : Truth.UNKNOWN);
    }

    private static String pattern(List<String> tokens, String escape) {
        return tokens.stream()
                .map(token -> token.length() == 1
                        ? token
                        : (("%_" + escape).contains(token.substring(1)) ? escape : "") + token.substring(1))
                .collect(Collectors.joining());
    }

    /** Mostly a value that the column has, or a number just beside one. */
    private Object literal(ColumnPath column) {
        Object value = dice.oneIn(3) ? null : column.in(dice.pick(table.rows()));
        if (value == null && !dice.oneIn(20)) {
            value = new RandomValues(
                            dice, field -> new Style(RandomValues.Spread.FEW, 0, RandomValues.Reach.TO_THE_LIMITS))
                    .column(column.field())
                    .get();
        }
        if (value instanceof Number number && dice.oneIn(4)) {
            return isFloating(number)
                    ? Double.valueOf(dice.nextBoolean() ? -number.doubleValue() : Math.nextUp(number.doubleValue()))
                    : exact(number).add(new BigDecimal(dice.pick(List.of("1", "-1", "0.5", "-1E-39", "1E+30"))));
        }
        return value;
    }

    private String spell(Object value, List<Object> parameters) {
        if (dice.oneIn(3)) {
            parameters.add(value);
            return "?";
        } else if (value instanceof byte[] bytes) {
            return "X'" + HexFormat.of().formatHex(bytes) + "'";
        } else if (isFloating(value)) {
            double number = ((Number) value).doubleValue();
            return Double.isFinite(number) ? String.valueOf(number) : "'" + number + "'";
        }
        return value == null || value instanceof Number || value instanceof Boolean
                ? String.valueOf(value)
                : "'" + value.toString().replace("'", "''") + "'";
    }

    private static Truth compare(Object value, Object literal, IntPredicate holds) {
        if (value == null || literal == null) {
            return Truth.UNKNOWN;
        } else if (isFloating(value)) {
            // Adding zero makes -0.0 into 0.0.
            return Truth.of(holds.test(
                    Double.compare(((Number) value).doubleValue() + 0.0, ((Number) literal).doubleValue() + 0.0)));
        }
        return Truth.of(holds.test(
                value instanceof Number ? exact(value).compareTo(exact(literal)) : SpecOrder.compare(value, literal)));
    }

    private static boolean isFloating(Object value) {
        return value instanceof Float || value instanceof Double;
    }

    private static BigDecimal exact(Object number) {
        return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(((Number) number).longValue());
    }
}
