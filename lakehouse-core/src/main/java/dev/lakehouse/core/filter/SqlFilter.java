package dev.lakehouse.core.filter;

import dev.lakehouse.Filter;
import dev.lakehouse.Filter.Operator;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import org.jspecify.annotations.Nullable;

/** Turns a SQL condition and its parameters into a {@link Filter}. */
public final class SqlFilter {
    private static final Map<String, Operator> OPERATORS = Map.of(
            "=",
            Operator.EQ,
            "==",
            Operator.EQ,
            "<>",
            Operator.NE,
            "!=",
            Operator.NE,
            "<",
            Operator.LT,
            "<=",
            Operator.LE,
            ">",
            Operator.GT,
            ">=",
            Operator.GE);

    private final SqlOperands operands;

    private SqlFilter(SqlOperands operands) {
        this.operands = operands;
    }

    public static Filter parse(Filter.Sql sql) {
        SqlOperands operands = new SqlOperands(sql.condition(), sql.parameters());
        try {
            Filter filter = new SqlFilter(operands).condition(SqlSyntax.parse(sql.condition()));
            operands.checkAllParametersUsed();
            return filter;
        } catch (StackOverflowError e) {
            // Parentheses are counted beforehand, but the parser also recurses on runs of NOT and of arithmetic.
            throw Binder.tooDeep();
        }
    }

    private Filter condition(Expression parenthesized) {
        Expression expression = SqlOperands.unwrap(parenthesized);
        if (expression instanceof AndExpression and) {
            return new Filter.And(chain(and));
        } else if (expression instanceof OrExpression or) {
            return new Filter.Or(chain(or));
        } else if (expression instanceof NotExpression not) {
            return condition(not.getExpression()).not();
        } else if (expression instanceof ComparisonOperator comparison
                && OPERATORS.containsKey(comparison.getStringExpression())) {
            return compare(
                    comparison.getLeftExpression(),
                    OPERATORS.get(comparison.getStringExpression()),
                    comparison.getRightExpression());
        } else if (expression instanceof Between between && !between.isUsingSymmetric()) {
            Expression tested = between.getLeftExpression();
            return negatedIf(
                    between.isNot(),
                    compare(tested, Operator.GE, between.getBetweenExpressionStart())
                            .and(compare(tested, Operator.LE, between.getBetweenExpressionEnd())));
        } else if (expression instanceof InExpression in) {
            return negatedIf(
                    in.isNot(), operands.column(in.getLeftExpression()).in(operands.values(in.getRightExpression())));
        } else if (expression instanceof IsNullExpression isNull) {
            Expression tested = isNull.getLeftExpression();
            return negatedIf(
                    isNull.isNot() || isNull.isUseNotNull(),
                    SqlOperands.isColumn(tested)
                            ? operands.column(tested).isNull()
                            : constant(operands.value(tested) == null));
        } else if (expression instanceof IsBooleanExpression is) {
            return negatedIf(is.isNot(), sameAs(operands.column(is.getLeftExpression()), is.isTrue()));
        } else if (expression instanceof IsDistinctExpression distinct) {
            return negatedIf(
                    !distinct.isNot(),
                    sameAs(operands.column(distinct.getLeftExpression()), operand(distinct.getRightExpression())));
        } else if (expression instanceof LikeExpression like && like.getLikeKeyWord() == LikeExpression.KeyWord.LIKE) {
            return negatedIf(like.isNot(), like(like));
        } else if (SqlOperands.isColumn(expression)) {
            return operands.column(expression).eq(true);
        } else if (operands.value(expression) instanceof Boolean truth) {
            return constant(truth);
        }
        throw operands.unsupported(expression);
    }

    /** Flattens a run of one operator, which the parser nests as deep as it is long. */
    private List<Filter> chain(BinaryExpression last) {
        Deque<Expression> terms = new ArrayDeque<>();
        Expression rest = last;
        while (last.getClass().isInstance(rest)) {
            terms.addFirst(((BinaryExpression) rest).getRightExpression());
            rest = ((BinaryExpression) rest).getLeftExpression();
        }
        terms.addFirst(rest);
        return terms.stream().map(this::condition).toList();
    }

    private Filter compare(Expression left, Operator operator, Expression right) {
        if (SqlOperands.isColumn(left)) {
            return new Filter.Comparison(operands.column(left).name(), operator, operand(right));
        } else if (SqlOperands.isColumn(right)) {
            return compare(right, operator.mirrored(), left);
        }
        // Generated SQL often starts from 1 = 1 or 1 = 0.
        if (operator == Operator.EQ
                && operands.value(left) instanceof BigDecimal a
                && operands.value(right) instanceof BigDecimal b) {
            return constant(a.compareTo(b) == 0);
        }
        throw operands.unsupported(left);
    }

    private @Nullable Object operand(Expression expression) {
        return SqlOperands.isColumn(expression) ? operands.column(expression) : operands.value(expression);
    }

    private Filter like(LikeExpression like) {
        Filter.ColumnRef column = operands.column(like.getLeftExpression());
        Object pattern = operands.value(like.getRightExpression());
        Object escape = like.getEscape() == null ? "" : operands.value(like.getEscape());
        if (pattern == null) {
            return column.eq(null);
        } else if (!(pattern instanceof String text && escape instanceof String mark && mark.length() <= 1)) {
            throw operands.unsupported(like);
        } else {
            // A Filter's pattern escapes with a backslash. SQL's has the escape that it names, or none.
            StringBuilder converted = new StringBuilder();
            boolean escaped = false;
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                boolean escapes = !escaped && mark.indexOf(c) >= 0;
                converted.append(escapes ? "\\" : !escaped && c == '\\' ? "\\\\" : String.valueOf(c));
                escaped = escapes;
            }
            return column.like(converted.toString());
        }
    }

    /** Compares as {@code is not distinct from} does, which is never unknown. */
    private static Filter sameAs(Filter.ColumnRef column, @Nullable Object value) {
        if (value instanceof Filter.ColumnRef other) {
            return column.isNull()
                    .and(other.isNull())
                    .or(column.isNotNull().and(other.isNotNull()).and(column.eq(other)));
        }
        return value == null ? column.isNull() : column.isNotNull().and(column.eq(value));
    }

    private static Filter constant(boolean truth) {
        return truth ? new Filter.And(List.of()) : new Filter.Or(List.of());
    }

    private static Filter negatedIf(boolean negated, Filter filter) {
        return negated ? filter.not() : filter;
    }
}
