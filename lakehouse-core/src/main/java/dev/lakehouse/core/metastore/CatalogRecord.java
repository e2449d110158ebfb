package dev.lakehouse.core.metastore;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.core.storage.LocalPaths;
import dev.lakehouse.spi.Store;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One catalog in a metastore, and the warehouse that it belongs to. Iceberg's metadata names files by their full
 * location, so a metastore and a warehouse that were not made together would write into each other's tables.
 */
public record CatalogRecord(String name, String warehouse) {
    private static final String DEFAULT_NAME = "lakehouse";

    /** Migrates the metastore, finds the catalog, and records the warehouse or checks it against the record. */
    public static CatalogRecord open(
            Database database, @Nullable String chosenName, String warehouse, Store store, boolean upgrade) {
        Migrations.CURRENT.apply(database, upgrade);
        Claim claim = new Claim(
                chosenName,
                warehouse,
                store,
                database.file().map(LocalPaths::locationOf).orElse(null));
        Optional<CatalogRecord> recorded = database.read(claim::find);
        if (recorded.isPresent() || database.isReadOnly()) {
            return recorded.orElseGet(() -> new CatalogRecord(database.read(claim::name), warehouse));
        }
        return database.writeAlone(claim::record);
    }

    public boolean isStored(Database database) {
        return database.read(sql -> Claim.hasRecords(sql)
                && !sql.column("SELECT warehouse FROM $.lakehouse_catalogs WHERE catalog_name = ?", name)
                        .isEmpty());
    }

    /** Deletes all that the metastore has about the catalog, but for its tables, its audit trail and the marks that protect registered ones. */
    public void delete(Database database) {
        database.writeAndForget(sql -> {
            for (String table :
                    List.of("catalogs", "jobs", "reservations", "principals", "tokens", "receipts", "rules")) {
                sql.update("DELETE FROM $.lakehouse_" + table + " WHERE catalog_name = ?", name);
            }
            return true;
        });
    }

    /** What the user says about the catalog. */
    private record Claim(
            @Nullable String chosenName,
            String warehouse,
            Store store,
            @Nullable String metastoreFile) {
        String name(Sql sql) throws SQLException {
            if (sql.columns("iceberg_tables").isEmpty()) {
                throw new NotFoundException(
                        "The metastore holds no Iceberg catalog, and a read-only lakehouse cannot create one.");
            } else if (chosenName != null) {
                return Identifiers.catalog(chosenName);
            }
            List<String> names = sql.column(
                    "SELECT catalog_name FROM $.iceberg_tables UNION SELECT catalog_name FROM $.iceberg_namespace_properties"
                            + (hasRecords(sql) ? " UNION SELECT catalog_name FROM $.lakehouse_catalogs" : ""));
            if (names.size() > 1) {
                throw new InvalidInputException("The metastore holds the catalogs " + new TreeSet<>(names)
                        + ". Choose one with builder().name(...).");
            }
            return names.isEmpty() ? DEFAULT_NAME : names.get(0);
        }

        /** Returns the record if it is there and up to date. */
        Optional<CatalogRecord> find(Sql sql) throws SQLException {
            String name = name(sql);
            List<List<String>> rows = hasRecords(sql)
                    ? sql.rows(
                            "SELECT warehouse, metastore_file FROM $.lakehouse_catalogs WHERE catalog_name = ?", name)
                    : List.of();
            if (rows.isEmpty()) {
                checkNoCopy(sql, name);
                return Optional.empty();
            }
            String recorded = rows.get(0).get(0);
            if (!store.canonical(recorded).equals(store.canonical(warehouse))
                    && !LocalPaths.isSamePlace(recorded, warehouse)) {
                throw otherWarehouse(name, recorded);
            }
            String recordedFile = rows.get(0).get(1);
            if (metastoreFile == null
                    || (recordedFile != null && LocalPaths.isSamePlace(recordedFile, metastoreFile))) {
                return Optional.of(new CatalogRecord(name, recorded));
            } else if (recordedFile != null && Files.exists(LocalPaths.pathOf(recordedFile))) {
                throw new InvalidInputException("The metastore " + metastoreFile + " is a copy of " + recordedFile
                        + ", and both would write the tables in " + warehouse
                        + ". Open the original, or delete it if the copy is to replace it.");
            }
            return Optional.empty();
        }

        CatalogRecord record(Sql sql) throws SQLException {
            if (find(sql).isEmpty()) {
                sql.update("""
                        INSERT INTO $.lakehouse_catalogs (catalog_name, warehouse, metastore_file) VALUES (?, ?, ?)
                        ON CONFLICT (catalog_name) DO UPDATE SET metastore_file = excluded.metastore_file""", name(sql), warehouse, metastoreFile);
            }
            return find(sql).orElseThrow();
        }

        /** A catalog that another engine made has no record. It was copied if the warehouse holds a twin of a file that lies elsewhere. */
        private void checkNoCopy(Sql sql, String name) throws SQLException {
            for (String location : sql.column(
                    "SELECT metadata_location FROM $.iceberg_tables WHERE catalog_name = ? LIMIT 100", name)) {
                for (int slash = location.indexOf('/'); slash >= 0; slash = location.indexOf('/', slash + 1)) {
                    String twin = warehouse + location.substring(slash);
                    if (LocalPaths.isLocal(location)
                            && LocalPaths.isLocal(warehouse)
                            && Files.exists(LocalPaths.pathOf(twin))
                            && !LocalPaths.isSamePlace(location, twin)) {
                        throw otherWarehouse(name, location.substring(0, slash));
                    }
                }
            }
        }

        private InvalidInputException otherWarehouse(String name, String recorded) {
            return new InvalidInputException(
                    "The catalog '" + name + "' belongs to the warehouse " + recorded + ", and was opened with "
                            + warehouse
                            + ". Its tables name their files by the full path, so they would go on reading and writing the first. If the folder was moved, move it back or leave a symbolic link there. "
                            + "If it was copied, open the original, and copy tables with append(scan()). For a second lakehouse, use another database, schema or name(...). "
                            + "If the first warehouse was a mistake, delete its row from the table lakehouse_catalogs.");
        }

        private static boolean hasRecords(Sql sql) throws SQLException {
            return !sql.columns("lakehouse_catalogs").isEmpty();
        }
    }
}
