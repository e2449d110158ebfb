package dev.lakehouse.core.sql.statement;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Row;
import dev.lakehouse.Rows;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.mapping.JavaSchema;
import dev.lakehouse.core.sql.Branch;
import dev.lakehouse.core.sql.Catalog;
import dev.lakehouse.core.sql.SqlEngine;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** What statements work with. */
record Context(SqlEngine.Host host, SqlEngine engine) {
    private static final String BRANCH = "branch_";

    /** The report of a statement that has no figures. */
    record Done(String result) {}

    Lakehouse lake() {
        return host.lake();
    }

    Optional<Catalog.Entry> find(String name) {
        return new Catalog(host).find(name);
    }

    Catalog.Entry require(String name) {
        return new Catalog(host).require(name);
    }

    LakeTable table(String name) {
        if (!(require(name) instanceof Catalog.Table table) || !table.suffixes().isEmpty()) {
            throw new InvalidInputException(name + " is not a table, but a view or a part of one.");
        }
        return lake().table(table.name().toString());
    }

    /** Finds a table's main branch or, as in Spark, the one in {@code table.branch_name}. */
    Branch branch(String name) {
        checkWritable();
        if (require(name) instanceof Catalog.Table table) {
            List<String> suffixes = table.suffixes();
            if (suffixes.isEmpty()) {
                return new Branch(table.table(), SnapshotRef.MAIN_BRANCH);
            } else if (suffixes.size() == 1 && suffixes.get(0).startsWith(BRANCH)) {
                return new Branch(table.table(), suffixes.get(0).substring(BRANCH.length()));
            }
        }
        throw new InvalidInputException(name + " cannot be written. Only a table or a branch of one can.");
    }

    void checkWritable() {
        if (host.readOnly()) {
            throw Failures.readOnly();
        }
    }

    /** Works out an expression that uses no row. */
    @Nullable
    Object value(Tokens expression) {
        return row(expression, UnaryOperator.identity());
    }

    /** Works out an expression as a value for a column. */
    @Nullable
    Object value(Tokens expression, Type type) {
        return row(expression, given -> Landing.columns(given, List.of(NestedField.optional(0, "value", type))));
    }

    private @Nullable Object row(Tokens expression, UnaryOperator<Schema> types) {
        List<Row> rows =
                engine.rows(Tokens.join("SELECT (", expression, ")"), types).list();
        if (rows.size() != 1) {
            throw new InvalidInputException("An expression gives " + rows.size() + " values, where one belongs.");
        }
        return rows.get(0).get(0);
    }

    Rows rows(Tokens query) {
        return engine.rows(query, UnaryOperator.identity());
    }

    Rows done(String result) {
        return report(new Done(result));
    }

    Rows report(Record one) {
        return report(one.getClass(), List.of(one));
    }

    <T extends Record> Rows report(Class<? extends T> type, List<? extends T> records) {
        return lake().rows(JavaSchema.of(type), records);
    }
}
