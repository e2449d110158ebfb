package dev.lakehouse.core.sql.statement;

import dev.lakehouse.Commit;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.change.ComputedChange.Action;
import dev.lakehouse.core.sql.Branch;
import dev.lakehouse.core.sql.RowChange;
import dev.lakehouse.core.sql.RowChange.Clause;
import dev.lakehouse.core.sql.RowChange.Side;
import dev.lakehouse.core.sql.RowChange.Value;
import dev.lakehouse.core.sql.syntax.SqlText;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** Parses DELETE, UPDATE and MERGE into a {@link RowChange}. */
final class RowChanges {
    private static final String[] AFTER_TARGET = {"where", "set", "using", "on", "returning"};

    private final Context context;
    private final Tokens with;
    private final Tokens tokens;

    RowChanges(Context context, Tokens with, Tokens tokens) {
        this.context = context;
        this.with = with;
        this.tokens = tokens;
    }

    /** The branch that is changed, and the name by which the statement knows it. */
    private record Target(Branch branch, String alias) {
        Schema schema() {
            return branch.table().metadata().schema();
        }
    }

    Commit truncate() {
        tokens.take("table");
        Branch branch = context.branch(tokens.path());
        tokens.expectEnd();
        return branch.writes(context.lake()).truncate();
    }

    RowChange delete() {
        tokens.expect("from");
        Target target = target();
        Tokens others = after("using", "where", "returning");
        Tokens where = where();
        return only(
                RowChange.Verb.DELETE,
                target,
                Tokens.join(),
                others.isEmpty()
                        ? where
                        : Tokens.join(
                                "EXISTS (SELECT 1 FROM",
                                others,
                                where.isEmpty() ? "" : Tokens.join("WHERE (", where, ")"),
                                ")"),
                Action.DELETE,
                List.of());
    }

    RowChange update() {
        Target target = target();
        tokens.expect("set");
        List<Value> values = assignments(target, "from", "where", "returning");
        return only(RowChange.Verb.UPDATE, target, after("from", "where", "returning"), where(), Action.UPDATE, values);
    }

    private RowChange only(
            RowChange.Verb verb, Target target, Tokens others, Tokens where, Action action, List<Value> values) {
        return new RowChange(
                verb,
                with,
                target.branch(),
                target.alias(),
                others,
                sourceAlias(others.copy()),
                where,
                List.of(new Clause(Side.BOTH, Tokens.join(), action, values)));
    }

    RowChange merge() {
        tokens.expect("into");
        Target target = target();
        tokens.expect("using");
        Tokens source = tokens.until("on", "using");
        String alias = sourceAlias(source.copy());
        Tokens on = tokens.take("using") ? sameValues(target, SqlText.name(alias)) : condition();
        List<Clause> clauses = new ArrayList<>();
        do {
            tokens.expect("when");
            clauses.add(clause(target, SqlText.name(alias)));
        } while (!tokens.isEmpty());
        return new RowChange(RowChange.Verb.MERGE, with, target.branch(), target.alias(), source, alias, on, clauses);
    }

    /** Takes what follows a keyword, if that comes next. */
    private Tokens after(String keyword, String... ends) {
        return tokens.take(keyword) ? tokens.until(ends) : Tokens.join();
    }

    private Target target() {
        Branch branch = context.branch(tokens.path());
        boolean aliased = tokens.take("as") || (tokens.atName() && !tokens.atAny(AFTER_TARGET));
        return new Target(
                branch, aliased ? tokens.name() : branch.table().name().name());
    }

    private Tokens where() {
        Tokens where = after("where", "returning");
        tokens.expectEnd();
        return where;
    }

    private Tokens condition() {
        tokens.expect("on");
        return tokens.until("when");
    }

    private Tokens sameValues(Target target, String source) {
        return Tokens.of(tokens.parenthesized(Tokens::name).stream()
                .map(SqlText::name)
                .map(column -> SqlText.name(target.alias()) + "." + column + " = " + source + "." + column)
                .collect(Collectors.joining(" AND ")));
    }

    /** It is the last name outside brackets: the alias, or else the table's own. */
    private static String sourceAlias(Tokens source) {
        String alias = "source";
        while (!source.isEmpty()) {
            if (source.at("(")) {
                source.parenthesized(inside -> inside.until(",", ")"));
            } else if (source.take("version as of", "timestamp as of")) {
                source.next();
            } else if (source.atName() && !source.atAny("at (", "as")) {
                alias = source.name();
            } else {
                source.next();
            }
        }
        return alias;
    }

    private Clause clause(Target target, String source) {
        Side side = Side.BOTH;
        if (tokens.take("not matched by source")) {
            side = Side.TARGET;
        } else if (tokens.take("not matched by target", "not matched")) {
            side = Side.SOURCE;
        } else {
            tokens.expect("matched");
        }
        Tokens condition = after("and", "then");
        tokens.expect("then");
        if (tokens.take("do nothing")) {
            return new Clause(side, condition, null, List.of());
        } else if (side == Side.SOURCE) {
            tokens.expect("insert");
            return new Clause(side, condition, Action.INSERT, inserted(target, source));
        } else if (tokens.take("delete")) {
            return new Clause(side, condition, Action.DELETE, List.of());
        }
        tokens.expect("update");
        boolean all = tokens.take("set *", "by name") || !tokens.take("set");
        return new Clause(side, condition, Action.UPDATE, all ? allOf(source, target) : assignments(target, "when"));
    }

    private List<Value> inserted(Target target, String source) {
        if (tokens.take("*", "by name") || !tokens.atAny("(", "values")) {
            return allOf(source, target);
        }
        List<String> columns = tokens.at("(")
                ? tokens.parenthesized(any -> column(target))
                : target.schema().columns().stream().map(NestedField::name).toList();
        tokens.expect("values");
        List<Tokens> values = tokens.parenthesized(value -> value.until(",", ")"));
        if (values.size() != columns.size()) {
            throw new InvalidInputException(
                    "INSERT gives " + values.size() + " values for the columns " + columns + ".");
        }
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new Value(columns.get(i), values.get(i)))
                .toList();
    }

    private static List<Value> allOf(String source, Target target) {
        return target.schema().columns().stream()
                .map(column -> new Value(column.name(), Tokens.of(source + "." + SqlText.name(column.name()))))
                .toList();
    }

    private List<Value> assignments(Target target, String... ends) {
        return tokens.list(any -> {
            String column = column(target);
            tokens.expect("=");
            return new Value(
                    column,
                    tokens.until(Stream.concat(Stream.of(","), Stream.of(ends)).toArray(String[]::new)));
        });
    }

    /** Takes the name of a column or a field, which may start with the target's alias. */
    private String column(Target target) {
        String path = tokens.path();
        String prefix = target.alias() + ".";
        return path.regionMatches(true, 0, prefix, 0, prefix.length())
                        && target.schema().findField(path) == null
                ? path.substring(prefix.length())
                : path;
    }
}
