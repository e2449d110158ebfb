package dev.lakehouse;

import java.nio.file.Path;

/** Where a lakehouse keeps its namespaces and the pointer to each table's current metadata. */
public sealed interface Metastore {
    /** A SQLite file in the layout of Iceberg's JDBC catalog. It is created if absent. */
    static Metastore sqlite(Path file) {
        return new Sqlite(file.toAbsolutePath().normalize());
    }

    /** See {@link Metastore#sqlite}. */
    record Sqlite(Path file) implements Metastore {}
}
