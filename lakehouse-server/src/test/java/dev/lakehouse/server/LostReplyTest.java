package dev.lakehouse.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.LakeTable;
import dev.lakehouse.core.Site;
import dev.lakehouse.core.commit.CuttingProxy;
import dev.lakehouse.core.commit.CuttingProxy.Cut;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server whose connection to PostgreSQL is cut at the commit. A 409 would make clients delete files that the table has. */
class LostReplyTest extends ServerTest {
    /** The zero ends the statement, and tells it from BEGIN's READ COMMITTED. */
    private static final String COMMIT = "COMMIT\0";

    private CuttingProxy proxy;
    private LakeTable orders;

    @BeforeEach
    void connect() throws IOException {
        Site site = Site.Kind.POSTGRES.in(folder.resolve("lake"));
        orders = closeLater(site.open())
                .newTable("sales.orders")
                .schema(Order.class)
                .create();
        proxy = closeLater(new CuttingProxy());
        server.close();
        reopen(builder -> new Site(proxy.through(site.url()), site.warehouse()).builder());
        // It stores the last of its audit trail as it closes, and needs the proxy for that.
        closeLater(lake);
        restart(UnaryOperator.identity());
    }

    /** A commit that conflicts with itself, once it has been made. */
    private Http.Answer addBranch(Http caller) {
        return caller.post(
                ORDERS,
                "{'requirements': [{'type': 'assert-ref-snapshot-id', 'ref': 'work', 'snapshot-id': null}], 'updates': [{'action':"
                        + " 'set-snapshot-ref', 'ref-name': 'work', 'type': 'branch', 'snapshot-id': "
                        + orders.snapshots().get(0).snapshotId() + "}]}");
    }

    @Test
    void aCommitWhoseReplyIsLostSucceedsThoughAnotherFollowsAtOnce() {
        orders.append(orders(0, 1));
        proxy.arm(new Cut(COMMIT, true, () -> orders.append(orders(1, 2))));

        addBranch(http).ok();

        assertThat(proxy.hasCut()).isTrue();
        assertThat(ids(orders.scan())).containsExactly(0L, 1L);
        assertThat(ids(orders.scan().atRef("work"))).containsExactly(0L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCommitThatCannotBeFoundIsUnknownAndItsRepetitionSettlesIt(boolean delivered) {
        orders.setProperty("write.metadata.previous-versions-max", "1");
        orders.append(orders(0, 1));
        Http caller = http.withNewKey();
        proxy.arm(new Cut(COMMIT, delivered, () -> List.of(1, 2).forEach(id -> orders.append(orders(id, id + 1)))));

        assertThat(addBranch(caller).error()).startsWith("500 CommitStateUnknownException");
        assertThat(orders.refs().list()).hasSize(delivered ? 2 : 1);
        assertThat(addBranch(caller).ok().at("/metadata/refs")).hasSize(2);
    }
}
