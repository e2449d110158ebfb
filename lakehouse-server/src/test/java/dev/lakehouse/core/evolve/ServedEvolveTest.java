package dev.lakehouse.core.evolve;

import dev.lakehouse.server.ThroughServer;
import org.junit.jupiter.api.Nested;

@ThroughServer
class ServedEvolveTest {
    @Nested
    class AlterColumnsSuite extends AlterColumnsTest {}

    @Nested
    class AlterLayoutSuite extends AlterLayoutTest {}
}
