package dev.lakehouse;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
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

    /**
     * An Iceberg REST catalog, which chooses the locations of new tables.
     *
     * <pre>{@code
     * Metastore.rest("https://catalog.example.com/api").oauth2(clientId, clientSecret).warehouse("sales")
     * }</pre>
     *
     * @param uri what comes before {@code /v1} in its addresses
     */
    static Rest rest(String uri) {
        return new Rest(requireNonNull(uri, "uri"), Map.of());
    }

    /**
     * See {@link Metastore#rest}. Immutable: each setter returns a changed copy.
     *
     * @param properties those of Iceberg's REST client
     */
    record Rest(String uri, Map<String, String> properties) implements Metastore {
        /** Checks the address. It is not quoted, because people put secrets into URLs. */
        public Rest {
            if (!uri.matches("https?://[^\\s/?#@]+(/[^\\s?#]*)?")) {
                throw new InvalidInputException(
                        "The REST catalog's address is not of the form https://host:port/path. Pass credentials with token(...) or oauth2(...).");
            }
            properties = Map.copyOf(properties);
        }

        /** Sends a bearer token. */
        public Rest token(String token) {
            return property("token", token);
        }

        /** Gets tokens with OAuth2 client credentials, from the catalog or from the property {@code oauth2-server-uri}. */
        public Rest oauth2(String clientId, String clientSecret) {
            return property(
                    "credential",
                    requireNonNull(clientId, "clientId") + ":" + requireNonNull(clientSecret, "clientSecret"));
        }

        /** Chooses one of the server's warehouses. */
        public Rest warehouse(String name) {
            return property("warehouse", name);
        }

        /** Sets any property of Iceberg's REST client, such as {@code scope} or {@code header.X-Tenant}. */
        public Rest property(String key, String value) {
            Map<String, String> changed = new HashMap<>(properties);
            changed.put(key, requireNonNull(value, key));
            return new Rest(uri, changed);
        }

        /** Leaves out the properties, which may hold secrets. */
        @Override
        public String toString() {
            return "the REST catalog at " + uri;
        }
    }

    /** See {@link Metastore#sqlite}. */
    record Sqlite(Path file) implements Metastore {
        @Override
        public String toString() {
            return file.toString();
        }
    }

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
