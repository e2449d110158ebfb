package dev.lakehouse.core.inspect;

import dev.lakehouse.server.ThroughServer;
import org.junit.jupiter.api.Nested;

@ThroughServer
class ServedInspectTest {
    @Nested
    class InspectionSuite extends InspectionTest {}
}
