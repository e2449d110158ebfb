package dev.lakehouse.core.refs;

import dev.lakehouse.server.ThroughServer;
import org.junit.jupiter.api.Nested;

@ThroughServer
class ServedRefsTest {
    @Nested
    class RefsSuite extends RefsTest {}

    @Nested
    class PublishSuite extends PublishTest {}

    @Nested
    class RestoreSuite extends RestoreTest {}
}
