package dev.lakehouse.core.maintenance;

import dev.lakehouse.server.ThroughServer;
import org.junit.jupiter.api.Nested;

@ThroughServer
class ServedMaintenanceTest {
    @Nested
    class CleanupSuite extends CleanupTest {}

    @Nested
    class CompactionSuite extends CompactionTest {}

    @Nested
    class RetentionSuite extends RetentionTest {}

    @Nested
    class AddFilesSuite extends AddFilesTest {}

    @Nested
    class CopySuite extends CopyTest {}
}
