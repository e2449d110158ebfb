package dev.lakehouse.duckdb.statement;

import dev.lakehouse.Commit;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.change.ComputedChange.Action;
import dev.lakehouse.duckdb.query.Run;
import dev.lakehouse.duckdb.statement.ChangeQuery.Clause;
import dev.lakehouse.duckdb.statement.ChangeQuery.Value;
import dev.lakehouse.duckdb.syntax.SqlText;
import dev.lakehouse.duckdb.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;

/** Parses DELETE, UPDATE and MERGE into the clauses of a {@link ChangeQuery}. */
final class RowChanges {
    private static final String[] AFTER_TARGET = {"where", "set", "using", "on", "returning"};
    private static final String HAS_SOURCE = "\"has source\"";

    private final Context context;
    private final String with;
    private final Tokens tokens;

    RowChanges(Context context, String with, Tokens tokens) {
        this.context = context;
        this.with = with;
        this.tokens = tokens;
    }

    /** The branch that is changed, and the name by which the statement knows it. */
    private record Target(Context.Branch branch, String alias) {
        String reference() {
            return SqlText.name(Run.TARGET) + " AS " + SqlText.name(alias);
        }

        Schema schema() {
            return branch.table().metadata().schema();
        }
    }

    Commit truncate() {
        tokens.take("table");
        Context.Branch branch = context.branch(tokens.path());
        tokens.expectEnd();
        return context.writes(branch).truncate();
    }

    Commit delete() {
        tokens.expect("from");
        Target target = target();
        String others =
                tokens.take("using") ? tokens.until("where", "returning").sql() : null;
        String where = where();
        return query(
                        target,
                        target.reference(),
                        others == null ? where : " WHERE EXISTS (SELECT 1 FROM " + others + where + ")",
                        List.of(new Clause(ChangeQuery.ALWAYS, Action.DELETE, List.of())))
                .delete();
    }

    Commit update() {
        Target target = target();
        tokens.expect("set");
        List<Value> values = assignments(target, "from", "where", "returning");
        String others =
                tokens.take("from") ? ", " + tokens.until("where", "returning").sql() : "";
        return query(
                        target,
                        target.reference() + others,
                        where(),
                        List.of(new Clause(ChangeQuery.ALWAYS, Action.UPDATE, values)))
                .run(Act.UPDATE, "update", TableProperties.UPDATE_MODE);
    }

    Commit merge() {
        tokens.expect("into");
        Target target = target();
        tokens.expect("using");
        Tokens source = tokens.until("on", "using");
        String alias = SqlText.name(sourceAlias(source.copy()));
        String on = tokens.take("using") ? sameValues(target, alias) : condition();
        List<Clause> clauses = new ArrayList<>();
        Set<String> sides = new HashSet<>();
        do {
            tokens.expect("when");
            clauses.add(clause(target, alias, sides));
        } while (!tokens.isEmpty());
        String join = sides.contains("source")
                ? sides.contains("target") ? "FULL" : "LEFT"
                : sides.contains("target") ? "RIGHT" : "INNER";
        String from = "(SELECT *, true AS " + HAS_SOURCE + " FROM " + source.sql() + ") AS " + alias + " " + join
                + " JOIN " + target.reference() + " ON " + on;
        return query(target, from, "", clauses).run(Act.MERGE, "merge into", TableProperties.MERGE_MODE);
    }

    private ChangeQuery query(Target target, String from, String where, List<Clause> clauses) {
        return new ChangeQuery(context, target.branch(), with, SqlText.name(target.alias()), from + where, clauses);
    }

    private Target target() {
        Context.Branch branch = context.branch(tokens.path());
        boolean aliased = tokens.take("as") || (tokens.atName() && !tokens.atAny(AFTER_TARGET));
        return new Target(
                branch, aliased ? tokens.name() : branch.table().name().name());
    }

    private String where() {
        String where =
                tokens.take("where") ? " WHERE (" + tokens.until("returning").sql() + ")" : "";
        tokens.expectEnd();
        return where;
    }

    private String condition() {
        tokens.expect("on");
        return "(" + tokens.until("when").sql() + ")";
    }

    private String sameValues(Target target, String source) {
        return tokens.parenthesized(Tokens::name).stream()
                .map(SqlText::name)
                .map(column -> SqlText.name(target.alias()) + "." + column + " = " + source + "." + column)
                .collect(Collectors.joining(" AND "));
    }

    /** It is the last name outside brackets: the alias, or else the table's own. */
    private static String sourceAlias(Tokens source) {
        String alias = "source";
        while (!source.isEmpty()) {
            if (source.at("(")) {
                source.parenthesized(inside -> inside.until(",", ")"));
            } else if (source.atName() && !source.atAny("at (", "as")) {
                alias = source.name();
            } else {
                source.next();
            }
        }
        return alias;
    }

    /** Adds to {@code sides} the one whose rows the clause is about when the other has none. */
    private Clause clause(Target target, String source, Set<String> sides) {
        String hasTarget = SqlText.name(target.alias()) + "._pos IS NOT NULL";
        String hasSource = source + "." + HAS_SOURCE + " IS NOT NULL";
        boolean inserts = false;
        String rows = hasTarget + " AND " + hasSource;
        if (tokens.take("not matched by source")) {
            sides.add("target");
            rows = "NOT " + hasSource;
        } else if (tokens.take("not matched by target", "not matched")) {
            sides.add("source");
            inserts = true;
            rows = "NOT " + hasTarget;
        } else {
            tokens.expect("matched");
        }
        String condition =
                tokens.take("and") ? rows + " AND (" + tokens.until("then").sql() + ")" : rows;
        tokens.expect("then");
        if (tokens.take("do nothing")) {
            return new Clause(condition, null, List.of());
        } else if (inserts) {
            tokens.expect("insert");
            return new Clause(condition, Action.INSERT, inserted(target, source));
        } else if (tokens.take("delete")) {
            return new Clause(condition, Action.DELETE, List.of());
        }
        tokens.expect("update");
        boolean all = tokens.take("set *", "by name") || !tokens.take("set");
        return new Clause(condition, Action.UPDATE, all ? allOf(source, target) : assignments(target, "when"));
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
                .mapToObj(i -> new Value(columns.get(i), values.get(i).sql()))
                .toList();
    }

    private static List<Value> allOf(String source, Target target) {
        return target.schema().columns().stream()
                .map(column -> new Value(column.name(), source + "." + SqlText.name(column.name())))
                .toList();
    }

    private List<Value> assignments(Target target, String... ends) {
        return tokens.list(any -> {
            String column = column(target);
            tokens.expect("=");
            return new Value(
                    column,
                    tokens.until(Stream.concat(Stream.of(","), Stream.of(ends)).toArray(String[]::new))
                            .sql());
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
