package dev.lakehouse.core.sql.statement;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Rows;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.sql.SqlEngine;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Tells statements apart by their first words. */
public final class Statements {
    private static final String[] QUERIES = {
        "select", "with", "from", "values", "table", "(", "summarize", "pivot", "unpivot"
    };

    private final Context context;

    public Statements(SqlEngine.Host host, SqlEngine engine) {
        this.context = new Context(host, engine);
    }

    public Rows run(String statement, List<@Nullable Object> parameters) {
        Tokens tokens = context.engine().prepare(Tokens.of(statement, parameters));
        if (tokens.isEmpty()) {
            throw new InvalidInputException("The statement is empty.");
        }
        Tokens with = takeWith(tokens);
        if (isQuery(tokens)) {
            return context.rows(tokens);
        }
        String verb = tokens.next().sql().toUpperCase(Locale.ROOT);
        return switch (verb) {
            case "INSERT" -> context.report(new Insert(context, with, tokens).run());
            case "DELETE" -> context.report(context.engine().change(new RowChanges(context, with, tokens).delete()));
            case "UPDATE" -> context.report(context.engine().change(new RowChanges(context, with, tokens).update()));
            case "MERGE" -> context.report(context.engine().change(new RowChanges(context, with, tokens).merge()));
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
    private static Tokens takeWith(Tokens tokens) {
        if (!tokens.at("with")) {
            return Tokens.join();
        }
        Tokens ahead = tokens.copy();
        ahead.until("insert", "update", "delete", "merge into", "select", "from");
        return ahead.isEmpty() || isQuery(ahead)
                ? Tokens.join()
                : tokens.until("insert", "update", "delete", "merge into");
    }
}
