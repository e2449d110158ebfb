package dev.lakehouse.core.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.CancelledException;
import dev.lakehouse.Commit;
import dev.lakehouse.CommitConflictException;
import dev.lakehouse.Compute;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeEvent;
import dev.lakehouse.LakeTable;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.QualityRule;
import dev.lakehouse.StreamWriter;
import dev.lakehouse.TableWrites;
import dev.lakehouse.core.LakeTest;
import dev.lakehouse.core.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StreamWriterTest extends LakeTest {
    private LakeTable orders;

    record Line(String sku, List<Integer> sizes) {}

    record Basket(long id, @Nullable String note, List<Line> lines, int last) {}

    @BeforeEach
    void create() {
        orders = newOrders().create();
    }

    private StreamWriter.Builder stream() {
        return orders.newStream("shop");
    }

    private static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    @Test
    void rowsAndTheirPositionArriveInOneCommit() {
        try (StreamWriter writer = stream().open()) {
            CompletableFuture<Commit> first = writer.write(order(1), "a");
            var unused = writer.write(order(2), "b");
            assertThat(first).isNotDone();
            assertThat(orders.position("shop")).isEmpty();

            writer.flush();

            assertThat(first.join().insertedRows()).isEqualTo(2);
            assertThat(writer.position()).contains("b");
            unused = writer.skipTo("c");
        }

        assertThat(orders.scan().list(Order.class)).containsExactly(order(1), order(2));
        assertThat(stream().open().position())
                .isEqualTo(orders.position("shop"))
                .contains("c");
    }

    @Test
    void aLoneRowIsCommittedByItsAge() throws Exception {
        try (StreamWriter writer = stream().commitEvery(Duration.ofMillis(20)).open()) {
            for (long id = 0; id < 3; id++) {
                assertThat(writer.write(order(id)).get(30, TimeUnit.SECONDS).snapshotId())
                        .isEqualTo(orders.currentSnapshot().orElseThrow().snapshotId());
            }
        }
        assertThat(orders.snapshots()).hasSize(3);
    }

    @Test
    void threadsShareAWriterThatCommitsBySizeInLittleMemory() {
        reopen(settings -> settings.compute(Compute.embedded().memory(1 << 20)));
        orders = lake.table("sales.orders");
        orders.alter().partitionBy("bucket(2, id)").commit();

        try (StreamWriter writer = stream().commitAt(400_000).open()) {
            Threads.run(
                    4,
                    thread -> LongStream.range(0, 25_000).forEach(i -> {
                        var unused = writer.write(order(4 * i + thread));
                    }));
        }

        assertThat(ids(orders.scan()).stream().sorted().toList()).isEqualTo(range(0, 100_000));
        assertThat(orders.snapshots()).hasSizeBetween(8, 12);
    }

    @Test
    void writersWaitWhileCommitsLag() throws Exception {
        Semaphore commits = new Semaphore(0);
        reopen(settings -> settings.listener(event -> {
            if (event instanceof LakeEvent.Committed) {
                commits.acquireUninterruptibly();
            }
        }));
        AtomicInteger taken = new AtomicInteger();
        try (StreamWriter writer =
                lake.table("sales.orders").newStream("shop").commitAt(1).open()) {
            Thread producer = new Thread(() -> orders(0, 10).forEach(row -> {
                var unused = writer.write(row);
                taken.incrementAndGet();
            }));
            producer.start();
            await().until(() -> commits.hasQueuedThreads() && producer.getState() == Thread.State.WAITING);
            int takenWhileStuck = taken.get();

            commits.release(10);
            producer.join();

            assertThat(takenWhileStuck).isLessThanOrEqualTo(3);
        }
        assertThat(lake.table("sales.orders").scan().count()).isEqualTo(10);
    }

    @Test
    void aBadRowIsRefusedAloneWhereverItFails() {
        LakeTable baskets = lake.newTable("sales.baskets").schema(Basket.class).create();
        List<Basket> good = List.of(
                new Basket(1, "a", List.of(new Line("x", List.of(1))), 1),
                new Basket(3, "ccc", List.of(new Line("z", List.of(3, 4))), 3));

        try (StreamWriter writer = baskets.newStream("shop").open()) {
            var unused = writer.write(good.get(0), "1");
            for (Object bad : List.of(
                    Map.of(
                            "id",
                            2,
                            "lines",
                            List.of(Map.of("sku", "long name", "sizes", List.of(7, "eight"))),
                            "last",
                            2),
                    Map.of("id", 2, "note", "bb", "lines", List.of(new Line("y", List.of(9))), "last", 2.5))) {
                assertThatThrownBy(() -> writer.write(bad, "2").join())
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageContaining("This row");
            }
            unused = writer.write(good.get(1));
        }

        assertThat(baskets.scan().list(Basket.class)).isEqualTo(good);
        assertThat(baskets.position("shop")).contains("1");
    }

    @Test
    void ofTwoWritersFromOnePositionOnlyTheFirstCommits() {
        StreamWriter late = stream().open();
        CompletableFuture<Commit> doomed = late.write(order(1), "1");
        try (StreamWriter early = stream().open()) {
            var unused = early.write(order(1), "1");
            unused = early.write(order(2), "2");
        }

        assertThatThrownBy(() -> {
                    try (late) {
                        late.flush();
                    }
                })
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContaining("Another writer has moved it");

        assertThat(doomed).isCompletedExceptionally();
        assertThatThrownBy(() -> late.write(order(3), "3").join()).isInstanceOf(CommitConflictException.class);
        assertThat(ids(orders.scan())).containsExactly(1L, 2L);
        assertThat(unreferencedFiles(orders)).isEmpty();
    }

    @Test
    void oneHolderOfAFutureCannotDecideItForTheOthers() {
        try (StreamWriter writer = stream().open()) {
            assertThat(writer.write(order(1)).cancel(true)).isFalse();
            assertThatThrownBy(() -> writer.write(order(2))
                            .orTimeout(1, TimeUnit.MILLISECONDS)
                            .join())
                    .hasCauseInstanceOf(TimeoutException.class);
            CompletableFuture<Commit> third = writer.write(order(3));

            writer.flush();

            assertThat(third.join().insertedRows()).isEqualTo(3);
        }
    }

    @Test
    void rowsKeepTheirColumnsThroughARenameAndNeverReachANamesake() {
        StreamWriter writer = stream().open();
        orders.alter().renameColumn("customer", "buyer").commit();
        var unused = writer.write(order(1));
        writer.flush();
        assertThat(orders.scan().select("buyer").list(String.class)).containsExactly("customer-1");

        lake.dropTable("sales.orders");
        newOrders().create();
        unused = writer.write(order(2));

        assertThatThrownBy(writer::close).isInstanceOf(LakehouseException.class);
        assertThat(orders.scan().count()).isZero();
    }

    @Test
    void closingTheLakehouseFailsTheRowsThatWait() {
        CompletableFuture<Commit> waiting = stream().open().write(order(1));

        lake.close();

        assertThatThrownBy(waiting::join).hasCauseInstanceOf(CancelledException.class);
    }

    @Test
    void aWriteMovesSeveralPositionsOrNone() {
        TableWrites first = orders.advancing("a", null, "1").advancing("b", null, "1");
        first.append(orders(0, 1));

        assertThat(first.append(orders(0, 1)).replayed()).isTrue();
        assertThatThrownBy(() -> orders.advancing("a", null, "1")
                        .advancing("b", "1", "2")
                        .append(orders(1, 2)))
                .isInstanceOf(CommitConflictException.class);
        orders.advancing("b", "1", "2").delete("id = 99");

        assertThat(ids(orders.scan())).containsExactly(0L);
        assertThat(Stream.of("a", "b").map(source -> orders.position(source).orElseThrow()))
                .containsExactly("1", "2");
        assertThatThrownBy(() -> orders.advancing("a", "1", " ")).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void aWriterDoesNotGoOnWithoutRulesThatCameWithNewColumns() {
        LakeTable table = lake.table("sales.orders");
        StreamWriter writer = table.newStream("s").open();
        table.alter().addColumn("extra", Types.IntegerType.get()).commit();
        table.quality().set(QualityRule.expect("large", "id > 5"));

        assertThatThrownBy(() -> {
                    try (writer) {
                        var unused = writer.write(orders(0, 1).get(0));
                    }
                })
                .hasStackTraceContaining("Open another");
        assertThat(table.scan().count()).isZero();
    }
}
