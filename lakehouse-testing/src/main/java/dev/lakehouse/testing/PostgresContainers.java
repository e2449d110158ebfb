package dev.lakehouse.testing;

import dev.lakehouse.Metastore;
import java.util.UUID;
import org.testcontainers.containers.JdbcDatabaseContainer;

/** Adapts Testcontainers' PostgreSQL. */
public final class PostgresContainers {
    private PostgresContainers() {}

    /** Returns a metastore in a new schema of a running container, so that tests can share one. */
    public static Metastore metastore(JdbcDatabaseContainer<?> postgres) {
        return Metastore.postgres(postgres.getJdbcUrl(), postgres.getUsername(), postgres.getPassword())
                .schema("lake_" + UUID.randomUUID().toString().replace("-", ""));
    }
}
