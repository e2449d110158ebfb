package dev.lakehouse.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.CancelledException;
import dev.lakehouse.Job;
import dev.lakehouse.LakeEvent;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.MaintenanceResult;
import dev.lakehouse.Metastore;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.testing.FaultyProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** The library as a client of its own server. The tests marked {@link ThroughServer} repeat most of the library's own in this way. */
class ClientTest extends ServerTest {
    private static final String JOBS = "/v1/lakehouse/jobs";

    private LakeTable smallFiles(Lakehouse in) {
        LakeTable orders =
                in.newTable("sales.orders").schema(Order.class).key("id").create();
        LongStream.range(0, 6).forEach(id -> orders.append(orders(id, id + 1)));
        return orders;
    }

    @Test
    void aSubmittedJobRunsOnTheServersWorker() {
        Queue<LakeEvent> onServer = new ConcurrentLinkedQueue<>();
        server.close();
        reopen(builder -> builder.listener(onServer::add));
        restart(UnaryOperator.identity());
        Lakehouse client = client();

        Job<MaintenanceResult.Compacted> job = smallFiles(client)
                .maintenance()
                .compact()
                .where("customer <> ?", "\u00e9")
                .submit();

        assertThat(job.await().filesRemoved()).isEqualTo(6);
        assertThat(client.jobs().list()).isEqualTo(lake.jobs().list()).containsExactly(job.status());
        assertThat(job.cancel()).isFalse();
        assertThatThrownBy(() -> client.jobs().get(9)).isInstanceOf(NotFoundException.class);
        await().until(() -> onServer.stream().anyMatch(LakeEvent.JobRan.class::isInstance));
    }

    @Test
    void withoutWorkersOnTheServerAJobWaitsAndCanBeCancelled() {
        server.close();
        reopen(builder -> builder.workers(0));
        restart(UnaryOperator.identity());
        Job<?> job = smallFiles(client()).maintenance().purge().submit();

        assertThat(job.await(Duration.ofMillis(100))).isEmpty();
        assertThat(job.cancel()).isTrue();
        assertThatThrownBy(job::await).isInstanceOf(CancelledException.class);
        assertThatThrownBy(() -> clientBuilder().workers(1).build()).isInstanceOf(UnsupportedFeatureException.class);
    }

    @Test
    void aJobCanBeSubmittedByHand() {
        smallFiles(lake);
        Function<String, Http.Answer> submit =
                rest -> http.post(JOBS, "{'table': 'sales.orders', 'operation': " + rest + "}");

        long id = submit.apply("'erase', 'options': {'filter': 'id < 2'}")
                .ok()
                .get("id")
                .asLong();

        lake.jobs().get(id).await();
        assertThat(http.get(JOBS + "/" + id).ok().at("/result/rows").asLong()).isEqualTo(2);
        assertThat(submit.apply("'erase'").error()).startsWith("400").contains("filter");
        assertThat(submit.apply("'erase', 'options': {'filter': 'colour = 1'}").error())
                .startsWith("400")
                .contains("colour");
        assertThat(submit.apply("'compact', 'options': {'sort': ['id']}").error())
                .startsWith("400")
                .contains("sort", "sortBy");
        assertThat(submit.apply("'removeOrphans', 'options': {'age': 'PT1S'}").error())
                .startsWith("400")
                .contains("allowRecent");
        assertThat(submit.apply("'vacuum'").error()).startsWith("400").contains("expireSnapshots");
        assertThat(submit.apply("'purge', 'table-uuid': 'of-a-namesake'").status())
                .isEqualTo(404);
        assertThat(http.get(JOBS).ok().get("jobs")).hasSize(1);
    }

    @Test
    void automaticMaintenanceOfAClientQueuesOnTheServer() {
        LakeTable orders = smallFiles(lake);

        closeLater(clientBuilder().automaticMaintenance().build());

        await().until(() -> dataFiles(orders).size() == 1);
    }

    @Test
    void sqlViewsAndCleanUpWork() {
        Lakehouse client = client();
        LakeTable orders = smallFiles(client);

        client.sql("delete from sales.orders where id >= 4");
        client.createView("sales.total", "select sum(id) as total from sales.orders");
        client.sql("create table copies.orders as select * from sales.orders");
        orders.maintenance().compact().run();
        orders.maintenance().expireSnapshots().olderThan(Duration.ZERO).run();

        assertThat(client.sql("select total::bigint from sales.total").list(Long.class))
                .containsExactly(6L);
        assertThat(files(".parquet")).hasSize(2);
        assertThat(client.table("copies.orders").maintenance().purge().run().files())
                .isPositive();
        assertThat(files(".parquet")).hasSize(1);
        assertThat(client.check().isOk()).isTrue();
        assertThatThrownBy(() -> client.deployment().purge()).isInstanceOf(UnsupportedFeatureException.class);
        client.deployment().delete();
        assertThat(client.deployment().status().tables()).isEqualTo(1);
    }

    /** The protocol's own requirements would let the removal through, and the tag would go with its snapshot. */
    @Test
    void aCommitConflictsWithAnyChangeThatItHasNotSeen() {
        long first = smallFiles(lake).snapshots().get(0).snapshotId();
        TableOperations seen =
                ((HasTableOperations) client().table("sales.orders").iceberg()).operations();
        TableMetadata base = seen.current();
        lake.table("sales.orders")
                .iceberg()
                .manageSnapshots()
                .createTag("keep", first)
                .commit();

        assertThatThrownBy(() -> seen.commit(
                        base,
                        TableMetadata.buildFrom(base)
                                .removeSnapshots(List.of(first))
                                .build()))
                .isInstanceOf(CommitFailedException.class);
    }

    @Test
    void aCommitWhoseReplyIsLostIsRepeatedAndCountsOnce() throws IOException {
        LakeTable orders = smallFiles(lake);
        FaultyProxy proxy = closeLater(new FaultyProxy(server.port()));
        LakeTable remote = closeLater(clientBuilder()
                        .metastore(Metastore.rest(proxy.endpoint()).token(TOKEN))
                        .build())
                .table("sales.orders");
        AtomicBoolean lost = new AtomicBoolean();
        proxy.decide(request -> request.startsWith("POST") && !lost.getAndSet(true)
                ? FaultyProxy.Fate.LOSE_REPLY
                : FaultyProxy.Fate.PASS);

        remote.alter().addColumn("note", Types.StringType.get()).commit();

        assertThat(proxy.takeRequests())
                .filteredOn(request -> request.startsWith("POST"))
                .hasSize(2);
        assertThat(orders.iceberg().schemas()).hasSize(2);
    }

    @Test
    void aReadOnlyClientChangesNothing() {
        smallFiles(lake);
        Lakehouse reader = closeLater(clientBuilder().readOnly().build());

        assertThat(reader.jobs().list()).isEmpty();
        assertThatThrownBy(() -> reader.governance().createPrincipal("x")).hasMessageContaining("readOnly()");
        assertThatThrownBy(() -> reader.table("sales.orders").takeOwnership()).hasMessageContaining("readOnly()");
    }
}
