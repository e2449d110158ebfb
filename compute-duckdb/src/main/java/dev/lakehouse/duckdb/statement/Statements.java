package dev.lakehouse.duckdb.statement;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Rows;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.sql.SqlEngine;
import dev.lakehouse.core.sql.Views;
import dev.lakehouse.duckdb.query.AsOf;
import dev.lakehouse.duckdb.query.Queries;
import dev.lakehouse.duckdb.syntax.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Tells statements apart by their first words. */
public final class Statements implements SqlEngine {
    private static final String[] QUERIES = {
        "select", "with", "from", "values", "table", "(", "summarize", "pivot", "unpivot"
    };

    private final Context context;

    public Statements(Host host) {
        this(host, new Queries(host));
    }

    private Statements(Host host, Queries queries) {
        this.context = new Context(host, queries);
    }

    @Override
    public SqlEngine as(Host caller) {
        return new Statements(caller, context.queries().as(caller));
    }

    @Override
    public Rows run(String statement, List<@Nullable Object> parameters) {
        Tokens tokens = AsOf.rewrite(Tokens.of(statement, parameters));
        if (tokens.isEmpty()) {
            throw new InvalidInputException("The statement is empty.");
        }
        String with = takeWith(tokens);
        if (isQuery(tokens)) {
            return context.queries().rows(tokens);
        }
        String verb = tokens.next().sql().toUpperCase(Locale.ROOT);
        return switch (verb) {
            case "INSERT" -> context.report(new Insert(context, with, tokens).run());
            case "DELETE" -> context.report(new RowChanges(context, with, tokens).delete());
            case "UPDATE" -> context.report(new RowChanges(context, with, tokens).update());
            case "MERGE" -> context.report(new RowChanges(context, with, tokens).merge());
            case "TRUNCATE" -> context.report(new RowChanges(context, with, tokens).truncate());
            case "CREATE" -> new Create(context, tokens).run();
            case "ALTER" -> new Alter(context, tokens).run();
            case "DROP" -> new Drop(context, tokens).run();
            case "CALL" -> new Procedures(context, tokens).run();
            case "SHOW" -> new Show(context, tokens).show();
            case "DESCRIBE", "DESC" -> new Show(context, tokens).describe();
            case "EXPLAIN" -> new Show(context, tokens).explain();
            default ->
                throw new UnsupportedFeatureException(
                        "SQL here has no statement that starts with " + Display.brief(verb)
                                + ". It has queries, INSERT, UPDATE, DELETE, MERGE, TRUNCATE, CREATE, ALTER, DROP, CALL, SHOW, DESCRIBE and EXPLAIN."
                                + (verb.equals("COPY") ? " Use load(...) and export(...) for files." : ""));
        };
    }

    static boolean isQuery(Tokens tokens) {
        return tokens.atAny(QUERIES);
    }

    /** Takes a WITH clause that comes before a write. */
    private static String takeWith(Tokens tokens) {
        if (!tokens.at("with")) {
            return "";
        }
        Tokens ahead = tokens.copy();
        ahead.until("insert", "update", "delete", "merge into", "select", "from");
        return ahead.isEmpty() || isQuery(ahead)
                ? ""
                : tokens.until("insert", "update", "delete", "merge into").sql() + " ";
    }

    @Override
    public Views.Definition define(TableIdentifier view, String query) {
        return context.define(view, Tokens.of(query), Map.of());
    }

    @Override
    public void close() {
        context.queries().close();
    }
}
