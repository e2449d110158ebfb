package dev.lakehouse.core.metastore;

import org.apache.iceberg.TableMetadata;

/**
 * Remembers which tables were registered, and so may still be written through another catalog. The mark is kept by the
 * table's UUID, so that it follows a rename by any engine.
 */
public final class Ownership {
    private final Database database;
    private final String catalog;

    public Ownership(Database database, String catalog) {
        this.database = database;
        this.catalog = catalog;
    }

    /** Tells whether this catalog may delete the table's files. */
    public boolean owns(TableMetadata table) {
        return owns(key(table), table.location());
    }

    public boolean owns(String key, String location) {
        return database.read(sql -> sql.column(
                        "SELECT table_key FROM $.lakehouse_borrowed_tables WHERE catalog_name = ? AND table_key IN (?, ?)",
                        catalog,
                        key,
                        location))
                .isEmpty();
    }

    public void borrow(TableMetadata table) {
        database.write(sql -> sql.update(
                "INSERT INTO $.lakehouse_borrowed_tables (catalog_name, table_key) VALUES (?, ?) ON CONFLICT DO NOTHING",
                catalog,
                key(table)));
    }

    public void take(TableMetadata table) {
        database.write(sql -> sql.update(
                "DELETE FROM $.lakehouse_borrowed_tables WHERE catalog_name = ? AND table_key IN (?, ?)",
                catalog,
                key(table),
                table.location()));
    }

    /** An old version 1 table has no UUID until its next commit. */
    public static String key(TableMetadata table) {
        return table.uuid() != null ? table.uuid() : table.location();
    }
}
