package dev.lakehouse.core.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.Commit;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeEvent;
import dev.lakehouse.LakeTable;
import dev.lakehouse.core.LakeTest;
import dev.lakehouse.micrometer.LakeMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ListenerTest extends LakeTest {
    private final List<LakeEvent> events = new CopyOnWriteArrayList<>();

    @BeforeEach
    void listen() {
        reopen(builder -> builder.listener(events::add));
    }

    private <E extends LakeEvent> List<E> heard(Class<E> kind) {
        return events.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    @Test
    void eachChangedTableIsHeardOfOnceItsCommitIsVisible() {
        LakeTable orders = newOrders().create();
        LakeTable read = lake.newTable("sales.read").schema(Order.class).create();
        events.clear();

        Commit first = orders.append(orders(0, 5));
        lake.transaction(
                tx -> tx.table(orders.name()).append(tx.table(read.name()).scan()));
        orders.iceberg().updateProperties().set("a", "b").commit();
        assertThatThrownBy(() -> orders.append(List.of(Map.of("nope", 1)))).isInstanceOf(InvalidInputException.class);

        assertThat(heard(LakeEvent.Committed.class))
                .extracting(
                        LakeEvent.Committed::table, commit -> commit.snapshots().size())
                .containsExactly(tuple("sales.orders", 1), tuple("sales.orders", 1), tuple("sales.orders", 0));
        assertThat(heard(LakeEvent.Committed.class).get(0).snapshots().get(0).snapshotId())
                .isEqualTo(first.snapshotId());
    }

    @Test
    void aLostAttemptIsHeardOf() {
        LakeTable orders = newOrders().create();
        org.apache.iceberg.TableOperations stale = ((HasTableOperations) orders.iceberg()).operations();
        TableMetadata before = stale.current();
        orders.setProperty("a", "b");

        assertThatThrownBy(() -> stale.commit(before, before.replaceProperties(Map.of("c", "d"))))
                .isInstanceOf(CommitFailedException.class);
        assertThat(heard(LakeEvent.CommitContended.class))
                .containsExactly(new LakeEvent.CommitContended("sales.orders"));
    }

    @Test
    void eachScanStartsAndEndsOnce() {
        LakeTable orders = newOrders().create();
        orders.append(orders(0, 5));

        orders.scan().where("id < 3").list();
        assertThat(orders.scan().count()).isEqualTo(5);
        assertThatThrownBy(() -> orders.scan().where("nope = 1").list()).hasMessageContaining("nope");

        assertThat(heard(LakeEvent.ScanStarted.class))
                .extracting(LakeEvent.ScanStarted::id)
                .containsExactly(1L, 2L, 3L);
        assertThat(heard(LakeEvent.ScanEnded.class))
                .extracting(LakeEvent.ScanEnded::id, LakeEvent.ScanEnded::rows, LakeEvent.ScanEnded::failed)
                .containsExactly(tuple(1L, 3L, false), tuple(2L, 0L, false), tuple(3L, 0L, true));
    }

    @Test
    @Timeout(60)
    void aListenerMayReadAndCanNeitherWriteNorFailACommit() {
        newOrders().create();
        List<Object> seen = new ArrayList<>();
        reopen(builder -> builder.listener(event -> {
                    LakeTable table = lake.table("sales.orders");
                    seen.add(table.scan().count());
                    seen.add(catchThrowable(() -> table.append(orders(9, 10))).getMessage());
                    throw new IllegalStateException("broken");
                })
                .listener(events::add));
        events.clear();

        lake.table("sales.orders").append(orders(0, 5));

        assertThat(seen)
                .containsExactly(5L, "A listener cannot write to its lakehouse. Hand the work to another thread.");
        assertThat(events).hasSize(1);
    }

    @Test
    void micrometerCountsCommitsScansAndJobs() {
        MeterRegistry meters = new SimpleMeterRegistry();
        reopen(builder -> builder.listener(new LakeMetrics(meters)));
        LakeTable orders = newOrders().create();
        orders.append(orders(0, 5));
        orders.append(orders(5, 7));
        orders.scan().list();
        orders.maintenance().compact().submit().await();

        assertThat(meters.get("lakehouse.commits")
                        .tag("table", "sales.orders")
                        .timer()
                        .count())
                .isEqualTo(4);
        assertThat(meters.get("lakehouse.written.rows")
                        .tag("operation", "append")
                        .counter()
                        .count())
                .isEqualTo(7);
        assertThat(meters.get("lakehouse.read.rows")
                        .tag("task", "scan sales.orders")
                        .counter()
                        .count())
                .isEqualTo(7);
        await().until(() -> meters.find("lakehouse.jobs")
                        .tags("operation", "compact", "state", "succeeded")
                        .timer()
                != null);
    }

    @Test
    void notEvenAnErrorOfAListenerFailsACommit() {
        newOrders().create();
        reopen(builder -> builder.listener(event -> {
            throw new StackOverflowError();
        }));

        lake.table("sales.orders").append(orders(0, 2));

        assertThat(ids(lake.table("sales.orders").scan())).containsExactly(0L, 1L);
    }
}
