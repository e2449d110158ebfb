package dev.lakehouse.core.commit;

import dev.lakehouse.server.ThroughServer;
import org.junit.jupiter.api.Nested;

@ThroughServer
class ServedCommitTest {
    @Nested
    class TransactionSuite extends TransactionTest {}

    @Nested
    class ExactlyOnceSuite extends ExactlyOnceTest {}
}
