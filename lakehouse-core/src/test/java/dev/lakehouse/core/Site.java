package dev.lakehouse.core;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.Metastore;
import dev.lakehouse.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.jdbc.JdbcCatalog;

/**
 * Where a test's lakehouse is, in words that can be passed to another process.
 *
 * @param url of a SQLite or PostgreSQL database
 */
public record Site(String url, Path warehouse) {
    private static final String SQLITE_PREFIX = "jdbc:sqlite:";

    /** The databases that every metastore test runs on. */
    public enum Kind {
        SQLITE,
        POSTGRES;

        public Site in(Path folder) {
            return new Site(
                    this == SQLITE ? SQLITE_PREFIX + folder.resolve("catalog.db") : Postgres.newSchema(),
                    folder.resolve("warehouse"));
        }
    }

    public Metastore metastore() {
        return url.startsWith(SQLITE_PREFIX)
                ? Metastore.sqlite(Path.of(url.substring(SQLITE_PREFIX.length())))
                : Metastore.postgres(url, null, null);
    }

    public Lakehouse.Builder builder() {
        return Lakehouse.builder().metastore(metastore()).storage(Storage.local(warehouse));
    }

    public Lakehouse open() {
        return builder().build();
    }

    /** Opens Iceberg's own catalog on the same database. */
    public JdbcCatalog stockCatalog(String name, String schemaVersion) {
        JdbcCatalog stock = new JdbcCatalog();
        stock.setConf(new org.apache.hadoop.conf.Configuration());
        stock.initialize(
                name,
                Map.of(
                        "uri",
                        url,
                        "warehouse",
                        warehouse.toString(),
                        "jdbc.schema-version",
                        schemaVersion,
                        "jdbc.busy_timeout",
                        "60000"));
        return stock;
    }

    /** Starts a program whose first two arguments are this site. Its output goes to a file. */
    public Process start(Class<?> main, Path output, String... more) throws IOException {
        String[] arguments = Stream.concat(Stream.of(url, warehouse.toString()), Stream.of(more))
                .toArray(String[]::new);
        return new ProcessBuilder(Programs.java(
                        List.of(
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-Xmx256m",
                                "-Djava.io.tmpdir=" + output.getParent()),
                        System.getProperty("java.class.path"),
                        main,
                        arguments))
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    public static Site of(String[] arguments) {
        return new Site(arguments[0], Path.of(arguments[1]));
    }
}
