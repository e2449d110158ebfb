package dev.lakehouse.core.sql;

import dev.lakehouse.Compute;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Rows;
import dev.lakehouse.core.access.Guard;
import dev.lakehouse.core.commit.Tables;
import dev.lakehouse.core.read.ReadContext;
import dev.lakehouse.core.write.WriteContext;
import java.util.List;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Runs the SQL of one lakehouse. It is thread-safe. */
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

    Rows run(String statement, List<@Nullable Object> parameters);

    /** Checks a query, and describes the view that it would make. */
    Views.Definition define(TableIdentifier view, String query);

    @Override
    void close();
}
