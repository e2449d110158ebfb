package dev.lakehouse.core;

import dev.lakehouse.server.ThroughServer;
import org.junit.jupiter.api.Nested;

@ThroughServer
class ServedTableTest {
    @Nested
    class CreateTableSuite extends CreateTableTest {}

    @Nested
    class LoadSuite extends LoadTest {}

    @Nested
    class CatalogSuite extends CatalogTest {}

    @Nested
    class ScanSuite extends ScanTest {}
}
