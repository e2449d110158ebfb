package dev.lakehouse.spark.sql;

import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.change.ComputedChange.Action;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.sql.Branch;
import dev.lakehouse.core.sql.RowChange;
import dev.lakehouse.core.sql.RowChange.Clause;
import dev.lakehouse.core.sql.syntax.Tokens;
import dev.lakehouse.spark.text.SparkText;
import dev.lakehouse.spark.work.Access;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.types.Types.NestedField;

/** Spells a change of rows for Spark. */
record ChangeText(RowChange change, Schema schema, Translation translation) {
    /** Spark's UPDATE has no FROM. */
    boolean isMerge() {
        return !change.others().isEmpty();
    }

    String statement() {
        String with = translation.sql(change.with()) + " ";
        if (isMerge()) {
            Tokens rest = change.others().copy();
            rest.until(",", "join");
            if (!rest.isEmpty()) {
                throw new UnsupportedFeatureException(
                        "On Spark, a change takes its values from one table. Join the others in a subquery.");
            }
            return with
                    + "MERGE INTO %s USING (SELECT * FROM %s) AS %s ON %s%s"
                            .formatted(
                                    target(),
                                    translation.sql(change.others()),
                                    SparkText.name(change.sourceAlias()),
                                    condition(change.condition()),
                                    clauses());
        }
        return with
                + (change.verb() == RowChange.Verb.DELETE
                        ? "DELETE FROM " + target()
                        : "UPDATE " + target() + " " + set(change.clauses().get(0)))
                + " WHERE " + condition(change.condition());
    }

    /** Returns a query for the number of rows that a DELETE or an UPDATE changes. */
    String count() {
        return translation.sql(change.with()) + " SELECT count(*) FROM " + target() + " WHERE "
                + condition(change.condition());
    }

    private String target() {
        Branch branch = change.branch();
        return SparkText.path(Access.workingName(branch.table().name()))
                + (branch.name().equals(SnapshotRef.MAIN_BRANCH) ? "" : "." + SparkText.name("branch_" + branch.name()))
                + " AS " + SparkText.name(change.alias());
    }

    private String condition(Tokens condition) {
        return condition.isEmpty() ? "true" : "(" + translation.sql(condition) + ")";
    }

    /** Spark wants them in the order of their sides, and has no DO NOTHING. */
    private String clauses() {
        StringBuilder sql = new StringBuilder();
        for (RowChange.Side side : RowChange.Side.values()) {
            StringBuilder when = new StringBuilder(
                    switch (side) {
                        case BOTH -> " WHEN MATCHED";
                        case SOURCE -> " WHEN NOT MATCHED";
                        case TARGET -> " WHEN NOT MATCHED BY SOURCE";
                    });
            for (Clause clause :
                    change.clauses().stream().filter(any -> any.side() == side).toList()) {
                Action action = clause.action();
                if (action == null) {
                    when.append(" AND (").append(condition(clause.condition())).append(" IS NOT TRUE)");
                } else {
                    sql.append(when)
                            .append(" AND ")
                            .append(condition(clause.condition()))
                            .append(" THEN ")
                            .append(action(action, clause));
                }
            }
        }
        return sql.toString();
    }

    private String action(Action action, Clause clause) {
        return switch (action) {
            case DELETE -> "DELETE";
            case UPDATE -> "UPDATE " + set(clause);
            case INSERT ->
                "INSERT (%s) VALUES (%s)"
                        .formatted(each(clause, (column, value) -> column), each(clause, (column, value) -> value));
        };
    }

    private String set(Clause clause) {
        return "SET " + each(clause, (column, value) -> column + " = " + value);
    }

    private String each(Clause clause, BinaryOperator<String> spell) {
        return clause.values().stream()
                .map(value -> {
                    NestedField column = Names.field(schema.asStruct(), value.column());
                    return spell.apply(
                            SparkText.column(schema, column.fieldId()),
                            Assignment.of(translation.sql(value.expression()), column));
                })
                .collect(Collectors.joining(", "));
    }
}
