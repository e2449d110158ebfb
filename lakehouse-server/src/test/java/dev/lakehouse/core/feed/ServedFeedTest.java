package dev.lakehouse.core.feed;

import dev.lakehouse.server.ThroughServer;
import org.junit.jupiter.api.Nested;

@ThroughServer
class ServedFeedTest {
    @Nested
    class ChangesSuite extends ChangesTest {}
}
