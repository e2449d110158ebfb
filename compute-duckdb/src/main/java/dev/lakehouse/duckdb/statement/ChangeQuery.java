package dev.lakehouse.duckdb.statement;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Commit;
import dev.lakehouse.Filter;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.change.Changing;
import dev.lakehouse.core.change.ComputedChange;
import dev.lakehouse.core.change.ComputedChange.Action;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.commit.WriteOptions;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.read.FileTask;
import dev.lakehouse.core.sql.SqlEngine;
import dev.lakehouse.core.write.Target;
import dev.lakehouse.duckdb.query.Run;
import dev.lakehouse.duckdb.syntax.SqlText;
import dev.lakehouse.duckdb.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The query that tells core which rows a statement changes, and how.
 *
 * @param target the alias of the table that is changed, quoted
 * @param from the FROM clause and any WHERE, without the first keyword
 */
record ChangeQuery(
        Context context, Context.Branch branch, String with, String target, String from, List<Clause> clauses) {
    /** The condition of the one clause of an UPDATE or a DELETE. */
    static final String ALWAYS = "true";

    private static final String CHANGE = SqlText.name("the change");

    /** What becomes of the rows that meet a condition, and no earlier clause's. Without an action they stay. */
    record Clause(String condition, @Nullable Action action, List<Value> values) {}

    /** An expression for a column. */
    record Value(String column, String sql) {}

    /** A condition that is just a filter lets whole files go unread. */
    Commit delete() {
        Filter filter;
        try (Run run = context.queries()
                .changing(branch.table(), branch.name(), Tokens.of(with + "SELECT true FROM " + from))) {
            filter = run.isJustFilter() ? run.targetFilter() : null;
        }
        return filter != null
                ? context.writes(branch).delete(filter)
                : run(Act.DELETE, "delete from", TableProperties.DELETE_MODE);
    }

    Commit run(Act act, String verb, String modeProperty) {
        SqlEngine.Host host = context.host();
        WriteOptions options = new WriteOptions(branch.name(), null, null);
        Changing call = new Changing(
                host.reads(),
                new Target(host.writes(), host.guard().open(act, branch.table()).with(options), options));
        return ComputedChange.run(call, verb, modeProperty, this::against);
    }

    private List<Clause> acting() {
        return clauses.stream().filter(clause -> clause.action() != null).toList();
    }

    /** One CASE chooses the clause and gives its values, since a condition may not hold the same twice. */
    private String sql() {
        List<Clause> acting = acting();
        StringBuilder change = new StringBuilder("CASE");
        int number = 0;
        for (Clause clause : clauses) {
            change.append(" WHEN %s THEN %s"
                    .formatted(clause.condition(), clause.action() == null ? "NULL" : outcome(acting, number++)));
        }
        String steps = IntStream.range(0, acting.size())
                .mapToObj(i -> ", %s.step_%s".formatted(CHANGE, i))
                .collect(Collectors.joining());
        boolean always = clauses.get(0).condition().equals(ALWAYS);
        return "SELECT %s.step, _file_number, _pos%s FROM (%sSELECT %s END AS %s, %s._file_number, %s._pos FROM %s)%s ORDER BY 2, 3"
                .formatted(
                        CHANGE,
                        steps,
                        with,
                        change,
                        CHANGE,
                        target,
                        target,
                        from,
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
                        .mapToObj(i -> "value_" + i + " := (" + values.get(i).sql() + ")")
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
        Run run = context.queries().changing(table, branch.name(), Tokens.of(sql()));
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
