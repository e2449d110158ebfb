package dev.lakehouse.core.lake;

import dev.lakehouse.Compute;
import dev.lakehouse.core.flow.Modules;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.sql.SqlEngine;
import org.jspecify.annotations.Nullable;

/** Finds and starts a lakehouse's SQL engine when it is first needed. */
final class LazySql implements AutoCloseable {
    private final Parts parts;
    private @Nullable SqlEngine engine;
    private boolean closed;

    LazySql(Parts parts) {
        this.parts = parts;
    }

    /** Returns the engine as it works for one caller's lakehouse. */
    SqlEngine engine(EmbeddedLakehouse lake) {
        Parts callers = lake.parts();
        SqlEngine.Host host = new SqlEngine.Host(
                lake,
                parts.settings().compute().local(),
                parts.settings().readOnly(),
                callers.guard(),
                parts.tables(),
                callers.views(),
                parts.reads(),
                parts.writes());
        return started(host).as(host);
    }

    private synchronized SqlEngine started(SqlEngine.Host host) {
        if (closed) {
            throw Workers.closedError();
        } else if (engine == null) {
            engine = Modules.find(SqlEngine.Provider.class, "SQL").open(host);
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
