package dev.lakehouse.duckdb;

import dev.lakehouse.core.sql.SqlEngine;
import dev.lakehouse.duckdb.query.Queries;

/** The provider that {@link java.util.ServiceLoader} finds. */
public final class DuckDbProvider implements SqlEngine.Provider {
    /** For the service loader. */
    public DuckDbProvider() {}

    @Override
    public SqlEngine open(SqlEngine.Host host) {
        return new Queries(host);
    }
}
