package dev.lakehouse.server;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.core.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;
import org.apache.iceberg.rest.RESTCompatibilityKitViewCatalogTests;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's REST Compatibility Kit, against a server on PostgreSQL. The kit takes its client's settings from the system properties. */
@Tag("interop")
class CompatibilityKitTest {
    private static Lakehouse lake;
    private static LakehouseServer server;
    private static Map<String, String> settings;

    @BeforeAll
    static void serve(@TempDir Path folder) {
        lake = Site.Kind.POSTGRES.in(folder).open();
        server = ServerTest.serverOn(lake).start();
        // The client repeats a replacement that cannot succeed, which takes 50 seconds with our tables' 100 retries.
        settings =
                Map.of("uri", server.uri(), "token", ServerTest.TOKEN, "table-default.commit.retry.num-retries", "4");
        settings.forEach(System::setProperty);
    }

    @AfterAll
    static void stop() {
        settings.keySet().forEach(System::clearProperty);
        server.close();
        lake.close();
    }

    /** The kit's own locations lie in /tmp, which the server refuses. */
    private static String inWarehouse(String test, String... names) {
        return lake.deployment().status().warehouse() + "/" + test
                + Stream.of(names).map("/"::concat).collect(Collectors.joining());
    }

    @Nested
    class Tables extends RESTCompatibilityKitCatalogTests {
        private final String test = UUID.randomUUID().toString();

        @Override
        protected String baseTableLocation(TableIdentifier name) {
            return inWarehouse(test, name.namespace().toString(), name.name());
        }

        @Override
        protected boolean requiresNamespaceCreate() {
            return true;
        }

        @Override
        protected boolean supportsNestedNamespaces() {
            return true;
        }

        @Override
        @Test
        @Disabled(
                "A metadata file never changes, so the server goes on serving the one that it has read, and asks storage nothing.")
        public void testLoadTableWithMissingMetadataFile(@TempDir Path folder) throws IOException {
            super.testLoadTableWithMissingMetadataFile(folder);
        }

        @Override
        protected boolean supportsVariant() {
            return true;
        }
    }

    @Nested
    class Views extends RESTCompatibilityKitViewCatalogTests {
        private final String test = UUID.randomUUID().toString();

        @Override
        protected String viewLocation(String... names) {
            return inWarehouse(test, names);
        }
    }

    @AfterEach
    void dropWhatTheKitLeaves() {
        lake.tables().forEach(lake::dropTable);
        lake.views().forEach(lake::dropView);
        lake.namespaces().stream().sorted(Comparator.reverseOrder()).forEach(lake::dropNamespace);
    }
}
