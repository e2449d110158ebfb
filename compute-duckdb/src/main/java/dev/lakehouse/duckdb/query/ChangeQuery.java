package dev.lakehouse.duckdb.query;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Commit;
import dev.lakehouse.Filter;
import dev.lakehouse.core.change.Changing;
import dev.lakehouse.core.change.ComputedChange;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.commit.WriteOptions;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.read.FileTask;
import dev.lakehouse.core.sql.Branch;
import dev.lakehouse.core.sql.RowChange;
import dev.lakehouse.core.sql.RowChange.Clause;
import dev.lakehouse.core.sql.RowChange.Side;
import dev.lakehouse.core.sql.RowChange.Value;
import dev.lakehouse.core.sql.SqlEngine;
import dev.lakehouse.core.sql.statement.Landing;
import dev.lakehouse.core.sql.syntax.SqlText;
import dev.lakehouse.core.sql.syntax.Tokens;
import dev.lakehouse.core.write.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The query that tells core which rows a statement changes, and how. */
record ChangeQuery(SqlEngine.Host host, Queries queries, RowChange statement) {
    private static final String CHANGE = SqlText.name("the change");
    private static final String HAS_SOURCE = SqlText.name("has source");

    Commit run() {
        Branch branch = statement.branch();
        Filter filter = statement.verb() == RowChange.Verb.DELETE ? plainFilter() : null;
        if (filter != null) {
            return branch.writes(host.lake()).delete(filter);
        }
        RowChange.Verb verb = statement.verb();
        WriteOptions options = branch.options();
        Changing call = new Changing(
                host.reads(),
                new Target(
                        host.writes(),
                        host.guard().open(verb.act(), branch.table()).with(options),
                        options));
        return ComputedChange.run(call, verb.words(), verb.modeProperty(), this::against);
    }

    /** A condition that is just a filter lets whole files go unread. */
    private @Nullable Filter plainFilter() {
        Branch branch = statement.branch();
        try (Run run = queries.changing(
                branch.table(), branch.name(), Tokens.join(statement.with(), "SELECT true FROM " + from()))) {
            return run.isJustFilter() ? run.targetFilter() : null;
        }
    }

    private String target() {
        return SqlText.name(statement.alias());
    }

    /** Returns the FROM clause and any WHERE, without the first keyword. */
    private String from() {
        String table = SqlText.name(Run.TARGET) + " AS " + target();
        Tokens others = statement.others();
        Tokens condition = statement.condition();
        if (statement.verb() != RowChange.Verb.MERGE) {
            return table
                    + (others.isEmpty() ? "" : ", " + others.sql())
                    + (condition.isEmpty() ? "" : " WHERE (" + condition.sql() + ")");
        }
        Set<Side> sides = statement.clauses().stream().map(Clause::side).collect(Collectors.toSet());
        String join = sides.contains(Side.SOURCE)
                ? sides.contains(Side.TARGET) ? "FULL" : "LEFT"
                : sides.contains(Side.TARGET) ? "RIGHT" : "INNER";
        return "(SELECT *, true AS %s FROM %s) AS %s %s JOIN %s ON (%s)"
                .formatted(
                        HAS_SOURCE, others.sql(), SqlText.name(statement.sourceAlias()), join, table, condition.sql());
    }

    private String condition(Clause clause) {
        if (statement.verb() != RowChange.Verb.MERGE) {
            return "true";
        }
        String hasTarget = target() + "._pos IS NOT NULL";
        String hasSource = SqlText.name(statement.sourceAlias()) + "." + HAS_SOURCE + " IS NOT NULL";
        String rows = switch (clause.side()) {
            case BOTH -> hasTarget + " AND " + hasSource;
            case SOURCE -> "NOT " + hasTarget;
            case TARGET -> "NOT " + hasSource;
        };
        return clause.condition().isEmpty()
                ? rows
                : rows + " AND (" + clause.condition().sql() + ")";
    }

    private List<Clause> acting() {
        return statement.clauses().stream()
                .filter(clause -> clause.action() != null)
                .toList();
    }

    /** One CASE chooses the clause and gives its values, since a condition may not hold the same twice. */
    private String sql() {
        List<Clause> acting = acting();
        StringBuilder change = new StringBuilder("CASE");
        int number = 0;
        for (Clause clause : statement.clauses()) {
            change.append(" WHEN %s THEN %s"
                    .formatted(condition(clause), clause.action() == null ? "NULL" : outcome(acting, number++)));
        }
        String steps = IntStream.range(0, acting.size())
                .mapToObj(i -> ", %s.step_%s".formatted(CHANGE, i))
                .collect(Collectors.joining());
        boolean always = statement.verb() != RowChange.Verb.MERGE;
        return "SELECT %s.step, _file_number, _pos%s FROM (%s SELECT %s END AS %s, %s._file_number, %s._pos FROM %s)%s ORDER BY 2, 3"
                .formatted(
                        CHANGE,
                        steps,
                        statement.with().sql(),
                        change,
                        CHANGE,
                        target(),
                        target(),
                        from(),
                        always ? "" : " WHERE " + CHANGE + " IS NOT NULL");
    }

    private static String outcome(List<Clause> acting, int step) {
        return IntStream.range(0, acting.size())
                .mapToObj(i -> ", step_%s := %s"
                        .formatted(i, i == step ? packed(acting.get(i).values()) : "NULL"))
                .collect(Collectors.joining("", "struct_pack(step := " + step, ")"));
    }

    private static String packed(List<Value> values) {
        return values.isEmpty()
                ? "true"
                : IntStream.range(0, values.size())
                        .mapToObj(i -> "value_" + i + " := ("
                                + values.get(i).expression().sql() + ")")
                        .collect(Collectors.joining(", ", "struct_pack(", ")"));
    }

    private Schema types(Schema given, Schema table) {
        List<NestedField> columns = new ArrayList<>(given.columns());
        int position = ComputedChange.FIRST_VALUES;
        for (Clause clause : acting()) {
            NestedField packed = columns.get(position);
            if (!clause.values().isEmpty()) {
                List<NestedField> targets = clause.values().stream()
                        .map(value -> Names.field(table.asStruct(), value.column()))
                        .toList();
                columns.set(
                        position,
                        NestedField.optional(
                                packed.fieldId(),
                                packed.name(),
                                Landing.fields(packed.type().asStructType(), targets, false)));
            }
            position++;
        }
        return new Schema(columns);
    }

    private ComputedChange.Query against(TableVersion table) {
        Run run = queries.changing(table, statement.branch().name(), Tokens.of(sql()));
        return new ComputedChange.Query() {
            @Override
            public Filter filter() {
                return run.targetFilter();
            }

            @Override
            public List<ComputedChange.Step> steps() {
                return acting().stream()
                        .map(clause -> new ComputedChange.Step(
                                requireNonNull(clause.action()),
                                clause.values().stream().map(Value::column).toList()))
                        .toList();
            }

            @Override
            public BatchSource open(List<FileTask> files) {
                run.useForTarget(files);
                return run.open(given -> types(given, table.metadata().schema()));
            }

            @Override
            public void close() {
                run.close();
            }
        };
    }
}
