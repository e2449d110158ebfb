package dev.lakehouse.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.Commit;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.TableRefs;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@LakehouseTest(clock = "2020-01-01T00:00:00Z")
class TestClockTest {
    private static final Instant START = Instant.parse("2020-01-01T00:00:00Z");

    private final TestClock clock;
    private final LakeTable table;

    record Visit(long id, Instant at) {}

    TestClockTest(Lakehouse lake, TestClock clock) {
        this.clock = clock;
        this.table = lake.newTable("a.visits").schema(Visit.class).create();
    }

    private Commit visitOnDay(int day) {
        clock.set(day(day));
        return table.append(List.of(new Visit(day, day(day))));
    }

    private static Instant day(int number) {
        return START.plus(Duration.ofDays(number));
    }

    @Test
    void everyKindOfCommitIsDatedByTheClock() {
        Commit first = visitOnDay(0);
        assertThat(visitOnDay(1).timestamp()).isEqualTo(day(1));
        clock.set(day(2));
        table.refs().rollbackTo(first.snapshotId());
        clock.set(day(3));
        table.transaction(changing -> changing.append(List.of(new Visit(3, START))));
        clock.set(day(4));
        table.iceberg()
                .newDelete()
                .deleteFromRowFilter(org.apache.iceberg.expressions.Expressions.alwaysTrue())
                .commit();

        assertThat(IntStream.range(0, 5)
                        .mapToObj(day -> table.scan().asOf(day(day)).count()))
                .containsExactly(1L, 2L, 1L, 2L, 0L);
        assertThat(table.snapshots())
                .extracting(snapshot -> Instant.ofEpochMilli(snapshot.timestampMillis()))
                .containsExactly(day(0), day(1), day(3), day(4));
    }

    @Test
    void snapshotsTagsAndRowsGrowOldByTheClock() {
        visitOnDay(0);
        table.refs().createTag("kept");
        table.refs().setMaxRefAge("kept", Duration.ofDays(10));
        visitOnDay(1);
        visitOnDay(2);

        assertThat(table.maintenance().expireSnapshots().run().snapshots()).isZero();
        assertThat(table.maintenance()
                        .expireSnapshots()
                        .olderThan(Duration.ofHours(25))
                        .dryRun()
                        .snapshots())
                .isZero();
        assertThat(table.maintenance()
                        .expireSnapshots()
                        .olderThan(day(1).plusMillis(1))
                        .dryRun()
                        .snapshots())
                .isOne();
        clock.set(day(7));
        assertThat(table.maintenance().expireSnapshots().run().snapshots()).isOne();
        clock.set(day(11));
        assertThat(table.maintenance().expireSnapshots().run().snapshots()).isOne();
        assertThat(table.refs().list()).extracting(TableRefs.Ref::name).containsExactly("main");

        table.maintenance().retain("at", Duration.ofDays(10)).run();
        assertThat(table.scan().select("id").list(Long.class)).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @CsvSource({"main, -PT1S", "main, P100000D", "side, -PT1S", "side, P100000D"})
    void aCommitFromBeforeTheLastOrFromTheFutureIsRefused(String branch, Duration later) {
        visitOnDay(0);
        table.refs().createBranch("side");
        clock.advance(later);

        assertThatThrownBy(() -> table.toBranch(branch).append(List.of(new Visit(1, START))))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("clock shows " + START.plus(later));
        assertThat(table.snapshots()).hasSize(1);
    }
}
