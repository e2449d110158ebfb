package dev.lakehouse.duckdb.query;

import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.rows.BatchRows;
import dev.lakehouse.core.rows.RowsContext;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** A query that has been parsed. Each terminal call is a {@link Run} of its own. */
final class QueryRows extends BatchRows {
    private final Queries queries;
    private final Tokens text;
    private final Parsed parsed;
    private final UnaryOperator<Schema> types;
    private final Run.@Nullable Pin pin;

    QueryRows(
            Queries queries,
            RowsContext context,
            Tokens text,
            Parsed parsed,
            UnaryOperator<Schema> types,
            Run.@Nullable Pin pin) {
        super(context);
        this.queries = queries;
        this.text = text;
        this.parsed = parsed;
        this.types = types;
        this.pin = pin;
    }

    @Override
    public Schema schema() {
        return types.apply(queries.describe(parsed, null));
    }

    @Override
    public BatchSource open() {
        return queries.start(run -> {
            Optional.ofNullable(pin).ifPresent(run::pin);
            run.bind(parsed, null);
            return run.open(types);
        });
    }

    /** The query is known to parse on its own, so it cannot reach out of the parentheses. */
    @Override
    public long count() {
        return pin != null
                ? super.count()
                : queries.rows(Tokens.join("SELECT count(*) FROM (", text, ")"), UnaryOperator.identity())
                        .list(Long.class)
                        .get(0);
    }

    @Override
    protected String task() {
        return "run a query";
    }

    /** Leaves out the parameters. */
    @Override
    public String toString() {
        return "Query " + text.withoutParameters();
    }
}
