package dev.lakehouse.core.lake;

import dev.lakehouse.Compute;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.core.flow.Modules;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.sql.SqlEngine;
import org.jspecify.annotations.Nullable;

/** Finds and starts a lakehouse's SQL engine when it is first needed. */
final class LazySql implements AutoCloseable {
    private final Parts parts;
    private final Lakehouse lake;
    private @Nullable SqlEngine engine;
    private boolean closed;

    LazySql(Parts parts, Lakehouse lake) {
        this.parts = parts;
        this.lake = lake;
    }

    synchronized SqlEngine engine() {
        if (closed) {
            throw Workers.closedError();
        } else if (engine == null) {
            engine = Modules.find(SqlEngine.Provider.class, "SQL")
                    .open(new SqlEngine.Host(
                            lake,
                            (Compute.Embedded) parts.settings().compute(),
                            parts.settings().readOnly(),
                            parts.tables(),
                            parts.views(),
                            parts.reads(),
                            parts.writes()));
        }
        return engine;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (engine != null) {
            engine.close();
        }
    }
}
