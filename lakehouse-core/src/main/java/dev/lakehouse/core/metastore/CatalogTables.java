package dev.lakehouse.core.metastore;

import dev.lakehouse.InvalidInputException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates the metastore's SQL tables where they are missing, and finds the catalog in them. */
public final class CatalogTables {
    private static final String DEFAULT_NAME = "lakehouse";

    private static final List<String> DEFINITIONS = List.of("""
            CREATE TABLE IF NOT EXISTS iceberg_tables (
                catalog_name VARCHAR(255) NOT NULL,
                table_namespace VARCHAR(255) NOT NULL,
                table_name VARCHAR(255) NOT NULL,
                metadata_location VARCHAR(1000),
                previous_metadata_location VARCHAR(1000),
                iceberg_type VARCHAR(5),
                PRIMARY KEY (catalog_name, table_namespace, table_name))""", """
            CREATE TABLE IF NOT EXISTS iceberg_namespace_properties (
                catalog_name VARCHAR(255) NOT NULL,
                namespace VARCHAR(255) NOT NULL,
                property_key VARCHAR(255),
                property_value VARCHAR(1000),
                PRIMARY KEY (catalog_name, namespace, property_key))""", """
            CREATE TABLE IF NOT EXISTS lakehouse_borrowed_tables (
                catalog_name VARCHAR(255) NOT NULL,
                table_key VARCHAR(1000) NOT NULL,
                PRIMARY KEY (catalog_name, table_key))""");

    private CatalogTables() {}

    /** Returns the catalog's name: the given one, or else the only one in the database. */
    public static String open(Database database, @Nullable String name) {
        if (!database.isReadOnly()) {
            database.write(CatalogTables::create);
        }
        if (name != null) {
            return name;
        }
        List<String> names = database.read(
                sql -> sql.column(
                        "SELECT catalog_name FROM iceberg_tables UNION SELECT catalog_name FROM iceberg_namespace_properties ORDER BY 1"));
        if (names.size() > 1) {
            throw new InvalidInputException(
                    "The metastore holds the catalogs " + names + ". Choose one with builder().name(...).");
        }
        return names.isEmpty() ? DEFAULT_NAME : names.get(0);
    }

    private static boolean create(Sql sql) throws SQLException {
        for (String definition : DEFINITIONS) {
            sql.update(definition);
        }
        if (!sql.column("SELECT name FROM pragma_table_info('iceberg_tables')").contains("iceberg_type")) {
            sql.update("ALTER TABLE iceberg_tables ADD COLUMN iceberg_type VARCHAR(5)");
        }
        return true;
    }
}
