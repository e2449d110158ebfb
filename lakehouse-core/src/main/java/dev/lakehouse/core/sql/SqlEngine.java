package dev.lakehouse.core.sql;

import dev.lakehouse.Commit;
import dev.lakehouse.Compute;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Rows;
import dev.lakehouse.core.access.Guard;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.commit.Tables;
import dev.lakehouse.core.read.ReadContext;
import dev.lakehouse.core.sql.syntax.Tokens;
import dev.lakehouse.core.write.WriteContext;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;

/** Runs the queries of one lakehouse, and the statements that change rows by one. It is thread-safe. */
public interface SqlEngine extends AutoCloseable {
    /** What a lakehouse lends to its engine. */
    record Host(
            Lakehouse lake,
            Compute.Embedded compute,
            boolean readOnly,
            Guard guard,
            Tables tables,
            Views views,
            ReadContext reads,
            WriteContext writes) {}

    /** A module offers one through {@link java.util.ServiceLoader}. */
    interface Provider {
        SqlEngine open(Host host);
    }

    /** Returns this engine for another caller, whose host differs only in its lakehouse, guard and views. It needs no closing. */
    SqlEngine as(Host caller);

    /** Sees each statement before it is parsed. */
    Tokens prepare(Tokens statement);

    /** Checks a query now, and runs it whenever its rows are read. {@code types} may rename the columns, and have them cast. */
    Rows rows(Tokens query, UnaryOperator<Schema> types);

    /** Gives nothing unless the engine can tell that a query, which reads no table but this, can be run in parts. */
    default Optional<PartialQuery> partial(Tokens query, TableVersion table) {
        return Optional.empty();
    }

    /** Tells whether a word, in lower case, may make a query give other rows for the same tables. */
    boolean isUnsteady(String word);

    /** Returns the dialect under which views are stored. */
    String dialect();

    Commit change(RowChange change);

    /** Checks a query, and describes the view that it would make. */
    Views.Definition define(TableIdentifier view, Tokens query, Map<String, String> properties);

    Rows explain(Tokens query);

    /** Checks that SQL may name a location whose files a procedure adopts. */
    String adoptable(String location);

    @Override
    void close();
}
