package dev.lakehouse.core.quality;

import static dev.lakehouse.Assignments.set;
import static dev.lakehouse.QualityRule.expect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.Commit;
import dev.lakehouse.Compute;
import dev.lakehouse.Filter;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeEvent;
import dev.lakehouse.LakeTable;
import dev.lakehouse.QualityRule;
import dev.lakehouse.Rows;
import dev.lakehouse.StreamWriter;
import dev.lakehouse.core.LakeTest;
import dev.lakehouse.core.Threads;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QualityTest extends LakeTest {
    private static final String BAD = "ops.bad";

    private LakeTable orders;

    record Count(String rule, long checkedRows, long failedRows) {}

    @BeforeEach
    void create() {
        orders = newOrders().key("id").create();
    }

    private static Order costing(long id, String total) {
        return new Order(id, "ada", total == null ? null : new BigDecimal(total), null);
    }

    private List<Count> counts() {
        return orders.quality().counts().list().stream()
                .map(row -> new Count(
                        (String) row.get("rule"), (Long) row.get("checked_rows"), (Long) row.get("failed_rows")))
                .toList();
    }

    private List<String> quarantined() {
        return lake.table(BAD).scan().select("row").list(String.class);
    }

    private void assertNoLitter() {
        assertThat(unreferencedFiles(orders)).isEmpty();
        assertThat(unreferencedFiles(lake.table(BAD))).isEmpty();
    }

    @Test
    void eachActionHasItsEffectAndTheCommitHasTheCounts() {
        orders.quality()
                .set(
                        expect("dear", "total > 5").orWarn(),
                        expect("known", "total is not null").orDrop(),
                        expect("small", "id < 100").orQuarantine(BAD));

        Commit commit =
                orders.append(List.of(costing(1, "9.00"), costing(2, "1.00"), costing(3, null), costing(100, "9.50")));

        assertThat(commit.insertedRows()).isEqualTo(2);
        assertThat(ids(orders.scan())).containsExactly(1L, 2L);
        assertThat(quarantined())
                .containsExactly("{\"id\":100,\"customer\":\"ada\",\"total\":9.50,\"placed_at\":null}");
        assertThat(counts())
                .containsExactly(new Count("dear", 4, 2), new Count("known", 4, 1), new Count("small", 4, 1));
    }

    @Test
    void aFailureNamesTheValuesAndLeavesNothingInEitherTable() {
        reopen(settings -> settings.compute(Compute.embedded().memory(1 << 20)));
        orders = lake.table("sales.orders");
        orders.quality()
                .set(
                        expect("early", "id < 25000"),
                        expect("odd_customer", "customer = 'customer-1'").orQuarantine(BAD));

        assertThatThrownBy(() -> orders.append(orders(0, 25_001).stream()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("id = 25000", "'early'", "sales.orders");

        assertThat(orders.snapshots()).isEmpty();
        assertThat(files(".parquet")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"2, merge-on-read", "2, copy-on-write", "3, merge-on-read"})
    void aRowWhoseSuccessorIsRefusedStaysAsItWas(String version, String mode) {
        orders.append(List.of(costing(1, "1.00"), costing(2, "2.00"), costing(3, "-3.00")));
        Map.of("format-version", version, "write.merge.mode", mode, "write.update.mode", mode)
                .forEach(orders::setProperty);
        orders.quality().set(expect("positive", "total > 0").orQuarantine(BAD));

        Commit upsert =
                orders.upsert(List.of(costing(1, "-1.00"), costing(2, "5.00"), costing(4, "0.00"), costing(5, "5.00")));
        Commit update = orders.update("id < 3", set("total", 0));

        assertThat(List.of(upsert.insertedRows(), upsert.updatedRows(), update.updatedRows()))
                .containsExactly(1L, 1L, 0L);
        assertThat(orders.scan().list(Order.class))
                .containsExactlyInAnyOrder(
                        costing(1, "1.00"), costing(2, "5.00"), costing(3, "-3.00"), costing(5, "5.00"));
        assertThat(quarantined()).hasSize(4).noneMatch(row -> row.contains("_row_id"));
        assertThat(counts()).containsExactly(new Count("positive", 4, 2), new Count("positive", 2, 2));
        assertNoLitter();
    }

    @Test
    void loadsStreamsOverwritesAndTransactionsAreScreenedToo() {
        Path file = folder.resolve("orders.parquet");
        lake.rows(Order.class, orders(0, 2)).export(file);
        orders.quality().set(expect("odd", "id in (1, 3, 5, 7)").orQuarantine(BAD));

        orders.overwrite(Filter.all(), orders(6, 8));
        lake.load("sales.orders", file);
        try (StreamWriter writer = orders.newStream("shop").open()) {
            orders(2, 4).forEach(row -> {
                var unused = writer.write(row);
            });
        }
        orders.transaction(table -> table.upsert(orders(4, 6)));
        assertThatThrownBy(() -> orders.transaction(table -> {
                    table.append(orders(8, 10));
                    throw new IllegalStateException();
                }))
                .isInstanceOf(IllegalStateException.class);

        assertThat(ids(orders.scan())).containsExactlyInAnyOrder(1L, 3L, 5L, 7L);
        assertThat(quarantined()).hasSize(4);
        assertNoLitter();
    }

    @Test
    void rivalsAndRepeatsQuarantineEachRowOnce() {
        orders.quality().set(expect("positive", "total > 0").orQuarantine(BAD));

        Threads.run(
                4,
                thread -> LongStream.range(0, 5).forEach(sequence -> {
                    orders.once("importer", sequence).append(List.of(costing(sequence, "1.00"), costing(-1, "-1.00")));
                    orders.upsert(List.of(costing(0, "2.00"), costing(-2, "-2.00")));
                }));

        assertThat(orders.scan().count()).isEqualTo(5);
        assertThat(quarantined()).hasSize(5 + 20);
        assertNoLitter();
    }

    @Test
    void rulesFollowTheirColumnsAndKeepThem() {
        orders.quality()
                .set(
                        expect("positive", "TOTAL > 0").orDrop(),
                        QualityRule.unique("one", "total"),
                        QualityRule.volume("some", 1, 9));
        orders.alter().renameColumn("total", "amount").commit();

        orders.append(List.of(Map.of("id", 1, "amount", 1), Map.of("id", 2, "amount", 0)));

        assertThat(ids(orders.scan())).containsExactly(1L);
        assertThat(orders.quality().rules())
                .containsExactly(
                        QualityRule.unique("one", "amount"),
                        expect("positive", "amount > 0").orDrop(),
                        QualityRule.volume("some", 1, 9));
        assertThatThrownBy(() -> orders.alter().dropColumn("amount").commit())
                .hasMessageContaining("quality rule 'one'");

        orders.iceberg().updateSchema().deleteColumn("amount").commit();
        assertThatThrownBy(() -> orders.append(List.of(Map.of("id", 3)))).hasMessageContaining("has lost a column");
        assertThat(List.of(orders.quality().remove("positive"), orders.quality().remove("positive")))
                .containsExactly(true, false);
        assertThat(orders.append(List.of(Map.of("id", 3))).insertedRows()).isEqualTo(1);
    }

    @Test
    void aMistakenRuleChangesNothing() {
        lake.newTable("sales.other").schema(Order.class).create();
        for (QualityRule rule : List.of(
                expect("a", "nothing > 0").orQuarantine(BAD),
                expect("a b", "id > 0"),
                expect("a", "id >"),
                expect("a", "id > 0").orQuarantine("sales.other"),
                QualityRule.fresh("a", "id", Duration.ofDays(1)))) {
            assertThatThrownBy(() -> orders.quality().set(rule))
                    .as(rule.toString())
                    .isInstanceOf(InvalidInputException.class);
        }

        assertThat(orders.quality().rules()).isEmpty();
        assertThat(lake.tableExists(BAD)).isFalse();
    }

    @Test
    void aRuleThatIsCopiedCannotWriteToATableThatHasNotAgreed() {
        orders.quality().set(expect("positive", "total > 0").orQuarantine(BAD));
        LakeTable other = lake.newTable("sales.other").schema(Order.class).create();
        other.setProperty("lakehouse.quality.positive", orders.properties().get("lakehouse.quality.positive"));

        assertThatThrownBy(() -> other.append(List.of(costing(1, "0.00"))))
                .hasMessageContaining("not set up as a quarantine");

        assertThat(files(".parquet")).isEmpty();
    }

    @Test
    void aCheckTriesEveryRuleOnTheLiveRowsAndTellsTheListeners() {
        List<LakeEvent> events = new CopyOnWriteArrayList<>();
        reopen(settings ->
                settings.listener(events::add).compute(Compute.embedded().memory(1 << 20)));
        orders = lake.table("sales.orders");
        orders.append(orders(0, 30_000));
        orders.delete("id >= 20000 or id = 0");
        orders.append(List.of(order(7), order(7)));
        orders.quality()
                .set(
                        QualityRule.unique("a_ids", "id"),
                        QualityRule.unique("b_customers", "customer"),
                        QualityRule.volume("c_enough", 20_001, 20_001),
                        QualityRule.volume("d_few", 0, 10),
                        QualityRule.fresh("e_ever", "placedAt", Duration.ofDays(365_000)),
                        expect("f_cheap", "id < 19990"));

        Rows results = orders.quality().check();

        assertThat(results.list().stream().map(row -> row.get("passed") + " " + row.get("observed")))
                .containsExactly("false 2", "false 19991", "true 20001", "false 20001", "true 20001", "false 10");
        assertThat(events.stream()
                        .filter(LakeEvent.CheckFailed.class::isInstance)
                        .map(event -> ((LakeEvent.CheckFailed) event).rule()))
                .containsExactly("a_ids", "b_customers", "d_few", "f_cheap");
        assertThat(lake.newTable("ops.checks").createFrom(results).insertedRows())
                .isEqualTo(6);
    }

    @Test
    void aTableIsFreshForAsLongAsOneRowIsYoung() {
        orders.quality().set(QualityRule.fresh("hourly", "placed_at", Duration.ofHours(1)));
        Supplier<Object> passed = () -> orders.quality().check().list().get(0).get("passed");

        orders.append(List.of(new Order(1, "ada", null, Instant.now().minus(Duration.ofMinutes(61)))));
        assertThat(passed.get()).isEqualTo(false);
        orders.append(List.of(new Order(2, "ada", null, Instant.now().minus(Duration.ofMinutes(50)))));
        assertThat(passed.get()).isEqualTo(true);
    }
}
