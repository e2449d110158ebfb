package dev.lakehouse.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehouse.LakeTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScanPlanningTest extends ServerTest {
    record Reading(long id, String site, double value, UUID device) {}

    private Table planned(String name) {
        return stockClient(Map.of("token", TOKEN, "scan-planning-mode", "server"))
                .loadTable(TableIdentifier.parse(name));
    }

    private static long files(Table table, Expression filter) throws IOException {
        try (CloseableIterable<FileScanTask> tasks =
                table.newScan().filter(filter).planFiles()) {
            return StreamSupport.stream(tasks.spliterator(), false).count();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void icebergReadsTheRightRowsFromOurPlan(int formatVersion) throws IOException {
        LakeTable orders = newOrders()
                .partitionBy("day(placed_at)")
                .formatVersion(formatVersion)
                .create();
        orders.append(orders(0, 96));
        orders.delete("id in (30, 50)");
        Table table = planned("sales.orders");
        Expression filter = Expressions.and(
                Expressions.greaterThanOrEqual("id", 28),
                Expressions.lessThan("placed_at", "2026-01-02T08:00:00+00:00"));
        List<Object> ids = new ArrayList<>();

        try (var rows = IcebergGenerics.read(table).where(filter).build()) {
            rows.forEach(row -> ids.add(row.getField("id")));
        }

        assertThat(ids).containsExactly(28L, 29L, 31L);
        assertThat(files(table, filter)).isEqualTo(1);
        assertThat(http.get("/metrics").response().body()).contains("/plan\",status=\"200\"");
    }

    @Test
    void noFileIsLostToItsBoundsAndPartitionsAreExact() throws IOException {
        UUID low = UUID.fromString("10000000-0000-0000-0000-000000000000");
        List<Reading> rows = List.of(
                new Reading(1, "a", 1.0, low),
                new Reading(2, "a", Double.NaN, UUID.fromString("f0000000-0000-0000-0000-000000000000")),
                new Reading(3, "b", -0.0, low));
        lake.newTable("lab.readings")
                .schema(Reading.class)
                .partitionBy("site")
                .create()
                .append(rows);
        lake.newTable("lab.devices")
                .schema(Reading.class)
                .partitionBy("device")
                .create()
                .append(rows);
        Table readings = planned("lab.readings");

        assertThat(files(
                        readings,
                        Expressions.and(Expressions.equal("site", "a"), Expressions.greaterThan("value", 5.0))))
                .isEqualTo(1);
        assertThat(files(readings, Expressions.and(Expressions.equal("site", "b"), Expressions.equal("value", 0.0))))
                .isEqualTo(1);
        assertThat(files(readings, Expressions.not(Expressions.notEqual("device", low))))
                .isEqualTo(2);
        assertThat(files(planned("lab.devices"), Expressions.equal("device", low)))
                .isEqualTo(1);
    }

    @Test
    void aPlanTakesAnOldSnapshotOrTheAppendsAfterOne() {
        LakeTable orders = newOrders().create();
        List<Long> snapshots = LongStream.range(0, 3)
                .mapToObj(id -> orders.append(orders(id, id + 1)).snapshotId())
                .toList();
        orders.alter().renameColumn("id", "number").commit();
        Function<String, JsonNode> plan =
                body -> http.post(ORDERS + "/plan", "{" + body + "}").ok().get("file-scan-tasks");
        String atSecond = "'snapshot-id': " + snapshots.get(1) + ", 'filter': {'type': 'gt-eq', 'value': 1, 'term': ";

        assertThat(plan.apply("")).hasSize(3);
        assertThat(plan.apply(atSecond + "'number'}")).hasSize(1);
        assertThat(plan.apply(atSecond + "'id'}, 'use-snapshot-schema': true")).hasSize(1);
        assertThat(plan.apply("'start-snapshot-id': " + snapshots.get(0) + ", 'end-snapshot-id': " + snapshots.get(2)))
                .hasSize(2);
        assertThat(plan.apply("'stats-fields': ['number']").at("/0/data-file/lower-bounds/keys"))
                .hasToString("[1]");
        assertThat(Stream.of(atSecond + "'id'}", "'snapshot-id': 5")
                        .map(body ->
                                http.post(ORDERS + "/plan", "{" + body + "}").status()))
                .containsOnly(400);
        assertThat(http.get(ORDERS + "/plan/x").error()).startsWith("404 NoSuchPlanIdException");
        assertThat(ids(orders.scan().atSnapshot(snapshots.get(2)))).hasSize(3);
        assertThat(orders.scan().count()).isEqualTo(3);
    }

    @Test
    void aFilterMeansTheColumnsOfTheSchemaThatIsAskedFor() {
        record Pair(long a, long b) {}
        LakeTable pairs = lake.newTable("sales.orders")
                .schema(Pair.class)
                .partitionBy("truncate(2, a)")
                .create();
        long first = pairs.append(List.of(new Pair(7, 700))).snapshotId();
        long last = pairs.append(List.of(new Pair(1, 100))).snapshotId();
        pairs.alter().renameColumn("a", "c").commit();
        pairs.alter().renameColumn("b", "a").commit();
        pairs.iceberg().updateSchema().addColumn("added", Types.LongType.get()).commit();
        pairs.iceberg().updateSpec().addField("added").commit();
        pairs.iceberg().replaceSortOrder().asc("added").commit();

        for (String range :
                List.of("'snapshot-id': " + last, "'start-snapshot-id': " + first + ", 'end-snapshot-id': " + last)) {
            BiFunction<Boolean, Integer, JsonNode> plan = (old, value) -> http.post(
                            ORDERS + "/plan",
                            "{" + range + ", 'use-snapshot-schema': " + old
                                    + ", 'filter': {'type': 'eq', 'term': 'a', 'value': " + value + "}}")
                    .ok()
                    .path("file-scan-tasks");

            assertThat(plan.apply(true, 1)).hasSize(1);
            assertThat(plan.apply(true, 100)).isEmpty();
            assertThat(plan.apply(false, 1)).isEmpty();
            assertThat(plan.apply(false, 100)).hasSize(1);
        }
    }
}
