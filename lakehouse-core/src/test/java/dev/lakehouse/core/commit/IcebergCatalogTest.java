package dev.lakehouse.core.commit;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.core.Site;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.CatalogTests;
import org.apache.iceberg.view.ViewCatalogTests;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's own suites for catalogs, on both databases. */
class IcebergCatalogTest {
    @Nested
    class TablesOnSqlite extends TableSuite {
        TablesOnSqlite() {
            super(Site.Kind.SQLITE);
        }
    }

    @Nested
    class TablesOnPostgres extends TableSuite {
        TablesOnPostgres() {
            super(Site.Kind.POSTGRES);
        }
    }

    @Nested
    class ViewsOnSqlite extends ViewSuite {
        ViewsOnSqlite() {
            super(Site.Kind.SQLITE);
        }
    }

    @Nested
    class ViewsOnPostgres extends ViewSuite {
        ViewsOnPostgres() {
            super(Site.Kind.POSTGRES);
        }
    }

    /** The suites expect these defaults and overrides from the catalog's properties. */
    private static IcebergCatalog catalogOf(Lakehouse lake, String name, Map<String, String> more) {
        Map<String, String> properties = new HashMap<>();
        for (int key = 1; key <= 4; key++) {
            String kind = key == 4 ? "override" : "default";
            properties.put(
                    "table-" + kind + "." + (key < 3 ? "default" : "override") + "-key" + key,
                    "catalog-" + kind + "-key" + key);
            properties.put("view-" + kind + ".key" + key, "catalog-" + kind + "-key" + key);
        }
        properties.put("table-override.override-key3", "catalog-override-key3");
        properties.put("view-override.key3", "catalog-override-key3");
        properties.putAll(more);
        IcebergCatalog catalog = (IcebergCatalog) lake.iceberg();
        catalog.initialize(name, properties);
        return catalog;
    }

    abstract static class TableSuite extends CatalogTests<IcebergCatalog> {
        private final Site.Kind kind;
        private Lakehouse lake;
        private IcebergCatalog catalog;

        TableSuite(Site.Kind kind) {
            this.kind = kind;
        }

        @BeforeEach
        void open(@TempDir Path folder) {
            lake = kind.in(folder).open();
            catalog = initCatalog("lakehouse", Map.of());
        }

        @AfterEach
        void close() {
            lake.close();
        }

        @Override
        protected IcebergCatalog catalog() {
            return catalog;
        }

        @Override
        protected IcebergCatalog initCatalog(String name, Map<String, String> properties) {
            return catalogOf(lake, name, properties);
        }

        @Override
        protected boolean supportsNestedNamespaces() {
            return true;
        }

        /** A name needs a namespace, so that every engine's SQL can reach it. */
        @Override
        protected boolean supportsEmptyNamespace() {
            return false;
        }

        @Override
        protected boolean supportsVariant() {
            return true;
        }

        /** That is for a catalog behind a server, which can apply a client's changes again. Here the client retries. */
        @Override
        protected boolean supportsServerSideRetry() {
            return false;
        }

        /** Creating a table creates its namespace. */
        @Override
        protected boolean requiresNamespaceCreate() {
            return false;
        }

        /** The JDBC layout joins levels with dots, so ["a.b"] and ["a", "b"] would be one namespace. */
        @Override
        protected boolean supportsNamesWithDot() {
            return false;
        }

        /** Engines that share the catalog build folders from names, where a slash could reach into another table's. */
        @Override
        protected boolean supportsNamesWithSlashes() {
            return false;
        }
    }

    abstract static class ViewSuite extends ViewCatalogTests<IcebergCatalog> {
        private final Site.Kind kind;
        private Lakehouse lake;
        private IcebergCatalog catalog;

        ViewSuite(Site.Kind kind) {
            this.kind = kind;
        }

        @BeforeEach
        void open(@TempDir Path folder) {
            lake = kind.in(folder).open();
            catalog = catalogOf(lake, "lakehouse", Map.of());
        }

        @AfterEach
        void close() {
            lake.close();
        }

        @Override
        protected IcebergCatalog catalog() {
            return catalog;
        }

        @Override
        protected Catalog tableCatalog() {
            return catalog;
        }

        /** Listing a namespace that does not exist is an error, so the suite has to create them first. */
        @Override
        protected boolean requiresNamespaceCreate() {
            return true;
        }

        /** A name needs a namespace, so that every engine's SQL can reach it. */
        @Override
        protected boolean supportsEmptyNamespace() {
            return false;
        }
    }
}
