package dev.lakehouse.core.change;

import dev.lakehouse.server.ThroughServer;
import org.junit.jupiter.api.Nested;

@ThroughServer
class ServedChangeTest {
    @Nested
    class RowChangesSuite extends RowChangesTest {}

    @Nested
    class MergeSuite extends MergeTest {}

    @Nested
    class RivalChangesSuite extends RivalChangesTest {}
}
