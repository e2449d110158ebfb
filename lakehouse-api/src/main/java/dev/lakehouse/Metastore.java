package dev.lakehouse;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where a lakehouse keeps its namespaces and the pointer to each table's current metadata. The SQL tables are those of
 * Iceberg's JDBC catalog, so Spark and PyIceberg can share them.
 */
public sealed interface Metastore {
    /** A SQLite file. It is created if absent. */
    static Metastore sqlite(Path file) {
        return new Sqlite(file.toAbsolutePath().normalize());
    }

    /**
     * A PostgreSQL database, reached through a small pool of connections that the lakehouse owns.
     *
     * <pre>{@code
     * Metastore.postgres("jdbc:postgresql://db:5432/lake?sslmode=verify-full", user, password).schema("sales")
     * }</pre>
     */
    static Postgres postgres(String jdbcUrl, @Nullable String user, @Nullable String password) {
        return new Postgres(requireNonNull(jdbcUrl, "jdbcUrl"), user, password, null);
    }

    /**
     * A PostgreSQL or SQLite database, reached through the application's own pool, which stays open when the lakehouse is
     * closed. Its connections must not take part in the application's transactions.
     */
    static Jdbc jdbc(DataSource dataSource) {
        return new Jdbc(requireNonNull(dataSource, "dataSource"), null);
    }

    /** See {@link Metastore#sqlite}. */
    record Sqlite(Path file) implements Metastore {}

    /** See {@link Metastore#postgres}. */
    record Postgres(
            String jdbcUrl,
            @Nullable String user,
            @Nullable String password,
            @Nullable String schema) implements Metastore {
        /** Keeps the tables in this schema, which is created if absent, rather than in the connection's current one. */
        public Postgres schema(String name) {
            return new Postgres(jdbcUrl, user, password, requireNonNull(name, "name"));
        }

        /** Shows the server and the database, and nothing else of the URL, which may hold a password. */
        @Override
        public String toString() {
            Matcher address = Pattern.compile("jdbc:postgresql:[\\w.:,/\\[\\]%-]*(?=\\?|$)")
                    .matcher(jdbcUrl);
            return (address.lookingAt() && !jdbcUrl.contains("@") ? address.group() : "a PostgreSQL database")
                    + (schema == null ? "" : ", schema " + schema);
        }
    }

    /** See {@link Metastore#jdbc}. */
    record Jdbc(DataSource dataSource, @Nullable String schema) implements Metastore {
        /** On PostgreSQL, keeps the tables in this schema, which is created if absent. */
        public Jdbc schema(String name) {
            return new Jdbc(dataSource, requireNonNull(name, "name"));
        }

        /** Leaves out the data source's own description, which may hold a password. */
        @Override
        public String toString() {
            return "a " + dataSource.getClass().getSimpleName() + (schema == null ? "" : ", schema " + schema);
        }
    }
}
