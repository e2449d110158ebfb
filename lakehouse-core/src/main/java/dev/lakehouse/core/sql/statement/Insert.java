package dev.lakehouse.core.sql.statement;

import dev.lakehouse.Commit;
import dev.lakehouse.Filter;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Rows;
import dev.lakehouse.TableWrites;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.sql.Branch;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** INSERT INTO and INSERT OVERWRITE: an append of a query's rows, or an overwrite with them. */
record Insert(Context context, Tokens with, Tokens tokens) {
    Commit run() {
        boolean overwrite = tokens.take("overwrite");
        boolean replace = !overwrite && tokens.take("or replace");
        if (!tokens.take("into") && !overwrite) {
            throw tokens.expected("INTO or OVERWRITE");
        }
        tokens.take("table");
        Branch branch = context.branch(tokens.path());
        Schema table = branch.table().metadata().schema();
        UnaryOperator<Schema> types = columns(table);
        if (!Statements.isQuery(tokens)) {
            throw tokens.expected("VALUES or a query");
        }
        Tokens query = tokens.until("on conflict", "returning");
        if (!tokens.isEmpty()) {
            throw new UnsupportedFeatureException(
                    "INSERT has no ON CONFLICT and no RETURNING here. Use MERGE, or INSERT OR REPLACE for a table with a key.");
        }
        Rows rows =
                context.engine().rows(with.isEmpty() ? query : Tokens.join(with, "SELECT * FROM (", query, ")"), types);
        TableWrites writes = branch.writes(context.lake());
        return overwrite ? writes.overwrite(Filter.all(), rows) : replace ? writes.upsert(rows) : writes.append(rows);
    }

    private UnaryOperator<Schema> columns(Schema table) {
        if (tokens.take("by name")) {
            return given -> Landing.columns(
                    given,
                    named(table, given.columns().stream().map(NestedField::name).toList()));
        }
        Tokens inside = tokens.copy();
        List<NestedField> targets = inside.take("(") && !Statements.isQuery(inside)
                ? named(table, tokens.parenthesized(Tokens::name))
                : table.columns();
        return given -> Landing.columns(given, targets);
    }

    private static List<NestedField> named(Schema table, List<String> names) {
        Names known = Names.of(table.asStruct());
        List<NestedField> columns = names.stream()
                .map(name -> table.columns().get(known.require(name)))
                .toList();
        if (Set.copyOf(columns).size() < columns.size()) {
            throw new InvalidInputException("INSERT names a column twice: " + names + ".");
        }
        return columns;
    }
}
