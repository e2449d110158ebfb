package dev.lakehouse.core.lake;

import dev.lakehouse.core.cluster.Cluster;
import dev.lakehouse.core.flow.Modules;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.sql.SqlEngine;
import org.jspecify.annotations.Nullable;

/** Finds and starts a lakehouse's SQL engine when it is first needed. */
final class LazySql implements AutoCloseable {
    private final @Nullable Cluster cluster;
    private @Nullable SqlEngine engine;
    private boolean closed;

    LazySql(@Nullable Cluster cluster) {
        this.cluster = cluster;
    }

    /** Returns the engine as it works for one caller. */
    SqlEngine engine(SqlEngine.Host host) {
        return started(host).as(host);
    }

    private synchronized SqlEngine started(SqlEngine.Host host) {
        if (closed) {
            throw Workers.closedError();
        } else if (engine == null) {
            engine = cluster != null
                    ? cluster.sql(host)
                    : Modules.find(SqlEngine.Provider.class, "SQL").open(host);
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
