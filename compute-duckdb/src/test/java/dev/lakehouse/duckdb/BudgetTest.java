package dev.lakehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.CancelledException;
import dev.lakehouse.Compute;
import dev.lakehouse.Metastore;
import dev.lakehouse.core.MemoryStorage;
import dev.lakehouse.core.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streaming, cancellation, and what a query may take and leave behind. */
class BudgetTest extends SqlTest {
    private static final String ENDLESS = "select * from range(1000000000000000)";
    private static final String NO_ROW_FOR_AGES = ENDLESS + " where range < 30000 or hash(range) = 1";

    private void reopenWith(UnaryOperator<Compute.Embedded> settings) {
        reopen(builder -> builder.compute(settings.apply(Compute.embedded().spillFolder(folder.resolve("spill")))));
    }

    private List<Path> temporaryFiles() throws IOException {
        try (Stream<Path> all = Files.walk(folder.resolve("spill"))) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void rowsComeBeforeTheQueryHasEnded() {
        try (Stream<Long> rows = lake.sql(ENDLESS).stream(Long.class)) {
            assertThat(rows.limit(3)).containsExactly(0L, 1L, 2L);
        }
        assertThat(lake.sql(ENDLESS).toText(2)).endsWith("first 2 rows");
    }

    @Test
    void anErrorAfterManyRowsIsAnErrorAndNotTheEnd() {
        run("create table a.t (n bigint)");

        refusal(
                        "insert into a.t select case when range < 5000000 then range else error('late') end from range(6000000)")
                .hasMessageContaining("late");
        assertThat(lake.table("a.t").snapshots()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {NO_ROW_FOR_AGES, "select sum(hash(range)::double) from (" + ENDLESS + ")"})
    void aTimeoutAnInterruptAndClosingEachStopAQuery(String query) throws Exception {
        reopenWith(compute -> compute.sqlTimeout(Duration.ofMillis(300)));
        refusal(query).isInstanceOf(CancelledException.class).hasMessageContaining("sqlTimeout");

        reopenWith(compute -> compute);
        for (Consumer<Thread> stop : List.<Consumer<Thread>>of(Thread::interrupt, reader -> lake.close())) {
            assertThat(rows("select 1")).containsExactly("1");
            FutureTask<?> reading = new FutureTask<>(() -> lake.sql(query).list());
            Thread reader = new Thread(reading);
            reader.start();
            Thread.sleep(150);
            stop.accept(reader);
            assertThatThrownBy(() -> reading.get(30, TimeUnit.SECONDS)).hasCauseInstanceOf(CancelledException.class);
        }
    }

    @Test
    void aSlowReaderDoesNotUseUpTheTimeout() {
        reopenWith(compute -> compute.sqlTimeout(Duration.ofSeconds(1)));
        rows("select 1");
        LongAdder rows = new LongAdder();

        lake.sql("from range(40000)").forEachBatch(batch -> {
            rows.add(batch.rowCount());
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(600));
        });

        assertThat(rows.sum()).isEqualTo(40_000);
    }

    @Test
    void aQuerySpillsWithinItsBudgetOrSaysThatItCannot() {
        reopenWith(compute -> compute.threads(1).memory(64 << 20));

        assertThat(rows("select count(*) from (select distinct range || repeat('x', 100) from range(1200000))"))
                .containsExactly("1200000");
        refusal("select len(list(range)) from range(30000000)").hasMessageContaining("memory(...)");
    }

    @Test
    void copiesStayWithinTheirBoundAndClosingLeavesNothing() throws IOException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        for (long bound : new long[] {0, 1 << 20}) {
            reopen(builder -> builder.storage(new MemoryStorage())
                    .metastore(Metastore.sqlite(folder.resolve(bound + ".db")))
                    .compute(Compute.embedded()
                            .spillFolder(folder.resolve("spill"))
                            .diskCache(bound)));
            fourDays();
            assertThat(rows("select sum(id), (select count(*) from sales.orders.files) from sales.orders"))
                    .containsExactly("4560 4");
            assertThat(temporaryFiles()).hasSize(bound == 0 ? 0 : 1);
        }
        Iterator<Long> unfinished = lake.sql(ENDLESS).stream(Long.class).iterator();
        unfinished.next();

        lake.close();

        assertThat(folder.resolve("spill")).isEmptyDirectory();
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().startsWith("lakehouse"))
                .isSubsetOf(before);
        assertThatThrownBy(() -> unfinished.forEachRemaining(row -> {})).isInstanceOf(CancelledException.class);
    }

    @Test
    void manyThreadsQueryAtOnce() {
        fourDays().delete("id = 0");

        Threads.run(
                8,
                thread -> IntStream.range(0, 10)
                        .forEach(
                                i -> assertThat(rows("select count(total) from sales.orders where id <= ?", thread + i))
                                        .containsExactly("" + (thread + i))));
    }
}
