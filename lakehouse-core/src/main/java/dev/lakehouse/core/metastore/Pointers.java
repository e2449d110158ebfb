package dev.lakehouse.core.metastore;

import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** For each table of one catalog, the location of its current metadata file. */
public final class Pointers {
    private static final String IS_TABLE = "catalog_name = ? AND (iceberg_type = 'TABLE' OR iceberg_type IS NULL)";
    private static final String IS_NAMED = IS_TABLE + " AND table_namespace = ? AND table_name = ?";

    private final Database database;
    private final String catalog;
    private final Namespaces namespaces;

    public Pointers(Database database, String catalog, Namespaces namespaces) {
        this.database = database;
        this.catalog = catalog;
        this.namespaces = namespaces;
    }

    public Optional<String> find(TableIdentifier table) {
        return database
                .read(sql -> sql.column(
                        "SELECT metadata_location FROM iceberg_tables WHERE " + IS_NAMED,
                        catalog,
                        table.namespace().toString(),
                        table.name()))
                .stream()
                .findFirst();
    }

    public List<TableIdentifier> all() {
        return database
                .read(sql ->
                        sql.rows("SELECT table_namespace, table_name FROM iceberg_tables WHERE " + IS_TABLE, catalog))
                .stream()
                .map(row -> TableIdentifier.of(Identifiers.stored(row.get(0)), row.get(1)))
                .toList();
    }

    public List<TableIdentifier> in(Namespace namespace) {
        return database.read(sql -> {
            namespaces.require(sql, namespace);
            return sql
                    .column(
                            "SELECT table_name FROM iceberg_tables WHERE " + IS_TABLE + " AND table_namespace = ?",
                            catalog,
                            namespace.toString())
                    .stream()
                    .map(name -> TableIdentifier.of(namespace, name))
                    .toList();
        });
    }

    /**
     * Moves a pointer if it still has the expected value, or adds it if none is expected.
     *
     * @return whether it did
     * @throws UncertainWriteException if it may have
     */
    public boolean swap(TableIdentifier table, @Nullable String expected, String location) {
        String namespace = table.namespace().toString();
        return database.write(sql -> {
            if (expected != null) {
                return sql.update(
                                "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = ? WHERE "
                                        + IS_NAMED + " AND metadata_location = ?",
                                location,
                                expected,
                                catalog,
                                namespace,
                                table.name(),
                                expected)
                        == 1;
            }
            namespaces.mark(sql, table.namespace());
            return sql.update(
                            "INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location, iceberg_type) VALUES (?, ?, ?, ?, 'TABLE') ON CONFLICT DO NOTHING",
                            catalog,
                            namespace,
                            table.name(),
                            location)
                    == 1;
        });
    }

    public void rename(TableIdentifier from, TableIdentifier to) {
        database.write(sql -> {
            if (!sql.column(
                            "SELECT table_name FROM iceberg_tables WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?",
                            catalog,
                            to.namespace().toString(),
                            to.name())
                    .isEmpty()) {
                throw new AlreadyExistsException("Table already exists: %s", to);
            }
            if (sql.update(
                            "UPDATE iceberg_tables SET table_namespace = ?, table_name = ? WHERE " + IS_NAMED,
                            to.namespace().toString(),
                            to.name(),
                            catalog,
                            from.namespace().toString(),
                            from.name())
                    == 0) {
                throw new NoSuchTableException("Table does not exist: %s", from);
            }
            namespaces.mark(sql, to.namespace());
            return true;
        });
    }

    public boolean drop(TableIdentifier table) {
        return database.write(sql -> sql.update(
                        "DELETE FROM iceberg_tables WHERE " + IS_NAMED,
                        catalog,
                        table.namespace().toString(),
                        table.name())
                == 1);
    }
}
