package dev.lakehouse.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.CancelledException;
import dev.lakehouse.Compute;
import dev.lakehouse.Decimal;
import dev.lakehouse.Filter;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.MaintenanceResult.Compacted;
import dev.lakehouse.MaintenanceResult.Expired;
import dev.lakehouse.MaintenanceResult.FilesRemoved;
import dev.lakehouse.MaintenanceResult.FilesRewritten;
import dev.lakehouse.MaintenanceResult.Refreshed;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.PermissionDeniedException;
import dev.lakehouse.Pipeline;
import dev.lakehouse.Privilege;
import dev.lakehouse.QualityRule;
import dev.lakehouse.Row;
import dev.lakehouse.Rows;
import dev.lakehouse.Rule;
import dev.lakehouse.Securable;
import dev.lakehouse.StorageException;
import dev.lakehouse.TableMaintenance;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What SQL and maintenance do, whatever the compute. Results are checked against plain values, and against scans, which no engine takes part in. */
abstract class ComputeContract {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

    @TempDir
    Path folder;

    Lakehouse lake;
    LakeTable orders;

    record Order(
            long id,
            @Nullable String customer,
            @Decimal(precision = 12, scale = 2) @Nullable BigDecimal total,
            @Nullable Instant placedAt) {}

    record Point(int x, @Nullable String label) {}

    record Mixed(
            int id,
            boolean flag,
            float ratio,
            double weight,
            @Decimal(precision = 30, scale = 4) BigDecimal wide,
            LocalDate day,
            LocalDateTime local,
            Instant at,
            String text,
            List<Point> points,
            Map<String, Long> counts,
            @Nullable Point origin) {}

    record Odd(
            long id,
            @Nullable Integer n,
            @Nullable Double d,
            @Nullable UUID u,
            @Nullable Integer part) {}

    /** {@code readable} is a folder that SQL may read. */
    abstract Compute compute(Path readable);

    /** Tells whether a snapshot was made by the compute under test. */
    abstract boolean made(Snapshot snapshot);

    @BeforeEach
    void open() throws IOException {
        lake = Lakehouse.builder()
                .local(folder.resolve("lake"))
                .compute(compute(Files.createDirectory(folder.resolve("files"))))
                .build();
        orders = lake.newTable("sales.orders").schema(Order.class).key("id").create();
        orders.append(List.of(order(1, "ada", "10.00"), order(2, "bob", "20.50")));
        orders.append(List.of(order(3, "ada", "5.25"), order(4, null, null)));
    }

    @AfterEach
    void close() {
        lake.close();
    }

    static Order order(long id, String customer, String total) {
        return new Order(id, customer, total == null ? null : new BigDecimal(total), NOON.plus(Duration.ofDays(id)));
    }

    static List<Long> ids(Rows rows) {
        return rows.list().stream().map(row -> (Long) row.get("id")).sorted().toList();
    }

    private List<Long> counts(String statement, Object... parameters) {
        Row report = lake.sql(statement, parameters).list().get(0);
        return Stream.of("inserted_rows", "updated_rows", "deleted_rows")
                .map(name -> (Long) report.get(name))
                .toList();
    }

    private static Snapshot head(LakeTable table) {
        return table.currentSnapshot().orElseThrow();
    }

    static Path pathOf(String location) {
        return Path.of(URI.create(location));
    }

    static Set<Path> files(LakeTable table) {
        try (Stream<Path> all = Files.walk(pathOf(table.location()))) {
            return all.filter(Files::isRegularFile).collect(Collectors.toSet());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void assertNoLitter(LakeTable table) {
        assertThat(table.maintenance()
                        .removeOrphans()
                        .olderThan(Duration.ZERO)
                        .allowRecent()
                        .dryRun()
                        .locations())
                .isEmpty();
    }

    @Test
    void aQueryGivesTypedRowsInItsOrder() {
        record Revenue(String customer, BigDecimal total, long orders) {}
        Rows revenue = lake.sql(
                "select \"customer\", sum(total) as total, count(*) as orders from SALES.Orders where id < ? and customer in (?) group by 1 order by 2 desc limit ?",
                4L,
                List.of("ada", "bob"),
                5L);

        assertThat(revenue.list(Revenue.class))
                .containsExactly(
                        new Revenue("bob", new BigDecimal("20.50"), 1), new Revenue("ada", new BigDecimal("15.25"), 2));
        assertThat(revenue.count()).isEqualTo(2);
        assertThat(revenue.schema().columns())
                .extracting(NestedField::name)
                .containsExactly("customer", "total", "orders");
        assertThat(lake.sql("select * from sales.orders where id > 9").list()).isEmpty();
        assertThat(lake.sql("select id, id from sales.orders").schema().columns())
                .extracting(NestedField::name)
                .containsExactly("id", "id_1");
    }

    @Test
    void eachReadSeesTheLatestCommit() {
        Rows all = lake.sql("select id from sales.orders");
        assertThat(all.count()).isEqualTo(4);
        orders.delete("id = 1");
        assertThat(ids(all)).containsExactly(2L, 3L, 4L);
    }

    @Test
    void valuesOfEveryKindSurviveAQueryAndACopy() {
        List<Mixed> rows = List.of(
                new Mixed(
                        1,
                        true,
                        0.1f,
                        -1e300,
                        new BigDecimal("-12345678901234567890123456.7891"),
                        LocalDate.of(1500, 2, 28),
                        LocalDateTime.parse("1969-12-31T23:59:59.999999"),
                        Instant.parse("2021-10-31T00:30:00Z"),
                        "ż😀\0'\\",
                        List.of(new Point(1, null), new Point(2, "b")),
                        Map.of("a", 1L),
                        new Point(0, "")),
                new Mixed(
                        2,
                        false,
                        Float.NaN,
                        -0.0,
                        new BigDecimal("0.0000"),
                        LocalDate.of(9999, 12, 31),
                        LocalDateTime.parse("2021-03-28T02:30:00"),
                        Instant.parse("2021-10-31T01:30:00Z"),
                        "",
                        List.of(),
                        Map.of(),
                        null));
        lake.newTable("all.kinds").schema(Mixed.class).create().append(rows);

        assertThat(lake.sql("select * from \"all\".kinds order by id").list(Mixed.class))
                .isEqualTo(rows);
        lake.sql("create table \"all\".copy as select * from \"all\".kinds");
        assertThat(lake.table("all.copy").scan().list(Mixed.class)).containsExactlyInAnyOrderElementsOf(rows);
    }

    @Test
    void parametersStayValues() {
        List<Object> values = List.of(
                "'); drop table x; -- \\",
                "${env:HOME} \\u0027 \n ? :a `",
                -5,
                Long.MIN_VALUE,
                new BigDecimal("-1.50"),
                0.1,
                0.1f,
                Double.NaN,
                true,
                LocalDate.of(2026, 3, 1),
                LocalDateTime.parse("2026-03-29T02:30:00.000001"),
                NOON,
                List.of(1, 2),
                Map.of("k", "v"));
        Row row = lake.sql(
                        "select "
                                + String.join(
                                        ", ",
                                        IntStream.range(0, values.size())
                                                .mapToObj(i -> "? as c" + i)
                                                .toList())
                                + ", ? as bytes, 1 -? as sum, 'a\\' as slash",
                        Stream.concat(values.stream(), Stream.of(new byte[] {0, -1}, -1))
                                .toArray())
                .list()
                .get(0);

        assertThat(IntStream.range(0, values.size()).<Object>mapToObj(row::get).toList())
                .isEqualTo(values);
        assertThat((byte[]) row.get("bytes")).containsExactly(0, -1);
        assertThat(List.<Object>of(row.get("sum"), row.get("slash"))).containsExactly(2, "a\\");
    }

    @Test
    void versionsAndMetadataCanBeQueried() {
        long first = orders.snapshots().get(0).snapshotId();
        orders.refs().createTag("v1", first);

        assertThat(ids(lake.sql("select id from sales.orders version as of ?", first)))
                .containsExactly(1L, 2L);
        assertThat(ids(lake.sql("select id from sales.orders.tag_v1"))).containsExactly(1L, 2L);
        assertThat(lake.sql("select snapshot_id from sales.orders.snapshots").list(Long.class))
                .contains(first)
                .hasSize(2);
    }

    private LakeTable oddValues(String mode) {
        LakeTable odd = lake.newTable("odd.rows")
                .schema(Odd.class)
                .partitionBy("part")
                .property("write.delete.mode", mode)
                .create();
        odd.append(List.of(
                new Odd(1, 1, 1.0, new UUID(1L << 60, 0), 1),
                new Odd(2, 2, Double.NaN, new UUID(-1L << 60, 0), 1),
                new Odd(3, null, null, null, 1)));
        odd.append(List.of(new Odd(4, 5, -0.0, null, null)));
        return odd;
    }

    @Test
    void filtersMeanWhatSqlMeans() {
        oddValues("merge-on-read");
        Map<String, List<Long>> expected = Map.of(
                "d > 5", List.of(2L),
                "d = 0.0", List.of(4L),
                "d < cast('Infinity' as double)", List.of(1L, 4L),
                "n <> 5", List.of(1L, 2L),
                "n not in (5, 6)", List.of(1L, 2L),
                "part <> 7", List.of(1L, 2L, 3L),
                "part < 7 or part > 9", List.of(1L, 2L, 3L),
                "part not in (7, 8)", List.of(1L, 2L, 3L),
                "u = '10000000-0000-0000-0000-000000000000'", List.of(1L),
                "u = 'f0000000-0000-0000-0000-000000000000'", List.of(2L));

        assertThat(expected)
                .allSatisfy((filter, ids) -> assertThat(ids(lake.sql("select id from odd.rows where " + filter)))
                        .as(filter)
                        .isEqualTo(ids));
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge-on-read", "copy-on-write"})
    void aDeleteKeepsTheRowsForWhichItsConditionIsNull(String mode) {
        LakeTable odd = oddValues(mode);

        assertThat(counts("delete from odd.rows where d > 5")).containsExactly(0L, 0L, 1L);
        assertThat(counts("delete from odd.rows where n <> 5")).containsExactly(0L, 0L, 1L);
        assertThat(ids(odd.scan())).containsExactly(3L, 4L);
        assertThat(counts("delete from odd.rows where part <> 7")).containsExactly(0L, 0L, 1L);
        assertThat(ids(odd.scan())).containsExactly(4L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", d double"})
    void aNullPartitionMeetsNoComparison(String more) {
        lake.sql("create table odd.parts (id bigint, p int, q string" + more + ") partitioned by (p, q)");
        lake.sql("insert into odd.parts (id, p, q) values (1, 1, 'a'), (2, 20, 'b'), (3, null, null), (4, 1, null)");

        assertThat(ids(lake.sql("select id from odd.parts where q <> 'a' or q = 'z'")))
                .containsExactly(2L);
        assertThat(ids(lake.sql("select id from odd.parts where q is distinct from 'a'")))
                .containsExactly(2L, 3L, 4L);
        assertThat(ids(lake.sql("select id from odd.parts where q not like 'a%' or p = 1")))
                .containsExactly(1L, 2L, 4L);
        assertThat(counts("update odd.parts set id = 22 where not (p = 1 and q = 'a')"))
                .containsExactly(0L, 1L, 0L);
        assertThat(counts("delete from odd.parts where p <> 1 or q <> 'a'")).containsExactly(0L, 0L, 1L);
        assertThat(ids(lake.table("odd.parts").scan())).containsExactly(1L, 3L, 4L);
    }

    @Test
    void partitionsOfUuidsAreInTheOrderOfTheirText() {
        LakeTable odd =
                lake.newTable("odd.rows").schema(Odd.class).partitionBy("u").create();
        odd.append(
                List.of(new Odd(1, 1, null, new UUID(1L << 60, 0), 1), new Odd(2, 2, null, new UUID(-1L << 60, 0), 1)));

        assertThat(counts("delete from odd.rows where u < '20000000-0000-0000-0000-000000000000'"))
                .containsExactly(0L, 0L, 1L);
        assertThat(ids(odd.scan())).containsExactly(2L);
    }

    @Test
    void filtersGoByTheColumnsThatTheTableHasNow() {
        LakeTable odd = oddValues("merge-on-read");
        long before = head(odd).snapshotId();
        odd.alter()
                .dropColumn("n")
                .addColumn("n", Types.IntegerType.get())
                .renameColumn("d", "weight")
                .addColumn("z", Types.IntegerType.get())
                .commit();

        assertThat(lake.sql("select id from odd.rows where n is null").count()).isEqualTo(4);
        assertThat(ids(lake.sql("select id from odd.rows where weight = 1"))).containsExactly(1L);
        assertThat(ids(lake.sql("select id from odd.rows version as of ? where n = 5", before)))
                .containsExactly(4L);
        assertThat(counts("update odd.rows set z = 0 where z is null")).containsExactly(0L, 4L, 0L);
    }

    @Test
    void rowsThatWereDeletedByTheirUuidsStayDeleted() throws IOException {
        LakeTable odd = oddValues("merge-on-read");
        Schema key = odd.schema().select("u");
        UUID low = new UUID(1L << 60, 0);
        UUID high = new UUID(-2L << 60, 0);
        Path file = pathOf(odd.location()).resolve("data/keys.parquet");
        lake.rows(key, List.of(Map.of("u", low), Map.of("u", high))).export(file);
        Function<UUID, Map<Integer, ByteBuffer>> bound =
                value -> Map.of(key.columns().get(0).fieldId(), UUIDUtil.convertToByteBuffer(value));
        odd.alter().partitionBy().commit();
        odd.iceberg()
                .newRowDelta()
                .addDeletes(FileMetadata.deleteFileBuilder(odd.spec())
                        .ofEqualityDeletes(key.columns().get(0).fieldId())
                        .withPath(file.toUri().toString())
                        .withFileSizeInBytes(Files.size(file))
                        .withMetrics(new Metrics(
                                2L,
                                null,
                                null,
                                Map.of(key.columns().get(0).fieldId(), 0L),
                                null,
                                bound.apply(low),
                                bound.apply(high)))
                        .build())
                .commit();

        assertThat(ids(lake.sql("select id from odd.rows"))).containsExactly(2L, 3L, 4L);
        odd.maintenance().compact().run();
        assertThat(ids(odd.scan())).containsExactly(2L, 3L, 4L);
    }

    @Test
    void noValueIsChangedOnItsWayIntoAColumn() {
        lake.sql(
                "create table odd.kinds (f float, d double, day date, moment timestamp, flag boolean, u uuid, two fixed(2), days date[])");
        lake.sql("insert into odd.kinds (f, d, day, moment, flag) values (0.1, 5, '2020-01-01', '2020-01-01', 'true')");
        lake.sql(
                "update odd.kinds set f = 16777216, d = cast('-Infinity' as double), day = '2020-01-02', moment = day, flag = not flag, u = ?",
                new UUID(1, 2));

        assertThat(List.of(
                        "update odd.kinds set f = 1e300",
                        "update odd.kinds set f = 16777217",
                        "update odd.kinds set d = 9007199254740993",
                        "update odd.kinds set day = timestamp '2020-01-01 10:00:00'",
                        "update odd.kinds set day = '2020-01-01 garbage'",
                        "update odd.kinds set moment = '10:00:00'",
                        "update odd.kinds set flag = 5",
                        "update odd.kinds set u = '1-1-1-1-1'",
                        "update odd.kinds set two = x'010203'",
                        "insert into odd.kinds (day) values ('2020')",
                        "insert into odd.kinds (f) values (1e300)",
                        "insert into odd.kinds (u) values ('1-1-1-1-1')"))
                .allSatisfy(statement ->
                        assertThatThrownBy(() -> lake.sql(statement)).isInstanceOf(InvalidInputException.class));
        assertThat(lake.table("odd.kinds").scan().list().get(0).toMap().values())
                .containsExactly(
                        16777216f,
                        Double.NEGATIVE_INFINITY,
                        LocalDate.of(2020, 1, 2),
                        LocalDateTime.of(2020, 1, 1, 0, 0),
                        false,
                        new UUID(1, 2),
                        null,
                        null);
    }

    @Test
    void aBackslashInAPatternIsABackslash() {
        assertThat(lake.sql(
                                "select 'b\\c' like 'b\\%' and 'b\\c' like ? and 'b%' like 'b!%' escape '!' as global_temperature",
                                "b\\c")
                        .list(Boolean.class))
                .containsExactly(true);
    }

    @Test
    void copyOnWriteKeepsTheRowGroupsThatDoNotMatch() {
        LakeTable odd = lake.newTable("odd.groups")
                .schema(Odd.class)
                .property("write.delete.mode", "copy-on-write")
                .property("write.parquet.row-group-size-bytes", "4096")
                .create();
        odd.append(LongStream.range(0, 50_000).mapToObj(id -> new Odd(id, 1, id * 1.5, null, null)));

        lake.sql("delete from odd.groups where id = 7");

        assertThat(odd.scan().count()).isEqualTo(49_999);
    }

    @ParameterizedTest
    @CsvSource({"2, merge-on-read", "2, copy-on-write", "3, merge-on-read"})
    void statementsChangeRowsAndCountThem(int version, String mode) {
        lake.sql(
                "create table sales.copy (id bigint primary key, customer string, total decimal(12, 2), placed_at timestamptz) partitioned by (month(placed_at)) tblproperties ('format-version' = %s, 'write.update.mode' = '%s', 'write.merge.mode' = '%2$s', 'write.delete.mode' = '%2$s')"
                        .formatted(version, mode));
        LakeTable copy = lake.table("sales.copy");

        assertThat(counts("insert into sales.copy select * from sales.orders")).containsExactly(4L, 0L, 0L);
        assertThat(counts(
                        "update sales.copy set total = round(total * 1.1, 2), placedAt = '2026-03-01 12:00:00' where customer = ?",
                        "ada"))
                .containsExactly(0L, 2L, 0L);
        assertThat(counts("delete from sales.copy where id in (select id from sales.orders where customer is null)"))
                .containsExactly(0L, 0L, 1L);
        assertThat(counts("""
                merge into sales.copy t using (values (1, 'skip'), (2, 'eve'), (7, 'new')) s(id, customer) on t.id = s.id
                when not matched then insert (id, customer) values (s.id, s.customer)
                when matched and s.customer = 'skip' then do nothing
                when matched then update set customer = s.customer
                when not matched by source then delete
                """)).containsExactly(1L, 1L, 1L);

        assertThat(made(head(copy))).isTrue();
        assertThat(copy.scan().list(Order.class))
                .containsExactlyInAnyOrder(
                        new Order(1, "ada", new BigDecimal("11.00"), NOON),
                        order(2, "eve", "20.50"),
                        new Order(7, "new", null, null));
        assertThat(copy.snapshots()).hasSize(4);
        assertNoLitter(copy);
    }

    @Test
    void theOtherFormsOfWritingWork() {
        orders.refs().createBranch("audit");
        lake.sql("insert into sales.orders.branch_audit (id, placed_at) values (8, '2026-03-01 12:00:00'), (9, null)");
        lake.sql(
                "update sales.orders.branch_audit o set customer = s.name from (select 8 as id, 'eve' as name) s where o.id = s.id");
        assertThat(orders.scan().atRef("audit").where("id > 4").list(Order.class))
                .containsExactlyInAnyOrder(new Order(8, "eve", null, NOON), new Order(9, null, null, null));

        lake.sql("insert or replace into sales.orders by name select 1 as id, 'zoe' as customer");
        assertThat(counts("with gone as (select 2 as id) delete from sales.orders o using gone where o.id = gone.id"))
                .containsExactly(0L, 0L, 1L);
        assertThat(counts("insert overwrite sales.orders select * from sales.orders where customer is not null"))
                .containsExactly(2L, 0L, 3L);
        assertThat(orders.scan().list(Order.class))
                .containsExactlyInAnyOrder(new Order(1, "zoe", null, null), order(3, "ada", "5.25"));

        lake.sql("create or replace table sales.orders as select id + 10 as id from sales.orders");
        orders.once("job", 1).append(lake.sql("select 5 as id"));
        assertThat(orders.once("job", 1).append(lake.sql("select 5 as id")).replayed())
                .isTrue();
        assertThat(ids(orders.scan())).containsExactly(5L, 11L, 13L);
        assertNoLitter(orders);
    }

    @Test
    void aChangeOfNoRowMakesNoSnapshot() {
        Snapshot before = head(orders);

        assertThat(counts("delete from sales.orders where id = 99")).containsOnly(0L);
        assertThat(counts("update sales.orders set total = 1 where id = 99")).containsOnly(0L);
        assertThat(counts(
                        "merge into sales.orders t using sales.orders s on t.id = s.id when not matched then insert *"))
                .containsOnly(0L);

        assertThat(head(orders)).isEqualTo(before);
        assertNoLitter(orders);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "insert into sales.orders (id, total) values (5, 1.005)",
                "insert into sales.orders (id) select id + 0.5 from sales.orders",
                "insert into sales.orders (id, total) values (5, 12345678901.00)",
                "insert into sales.orders (id) select null",
                "update sales.orders set total = total * 1.001",
                "update sales.orders set total = abs(total) * 1.001",
                "merge into sales.orders t using (select 9 as id) s on t.id = s.id when not matched then insert (id) values (s.id + 0.5)",
                "merge into sales.orders t using (select 1 as id union all select 1) s on t.id = s.id when matched then update set customer = 'twice'",
                "select nothing from sales.orders",
                "select 1 +"
            })
    void aMistakeIsRefusedAndNothingIsCommitted(String statement) {
        Snapshot before = head(orders);

        assertThatThrownBy(() -> lake.sql(statement).list()).isInstanceOf(InvalidInputException.class);

        assertThat(head(orders)).isEqualTo(before);
    }

    @Test
    void anInsertMeetsTheTablesExpectations() {
        orders.quality().set(QualityRule.expect("small", "id < 13").orDrop());

        assertThat(counts("insert into sales.orders (id) select id + 10 from sales.orders"))
                .containsExactly(2L, 0L, 0L);
        assertThat(counts("delete from sales.orders where id % 10 = 1")).containsExactly(0L, 0L, 2L);
    }

    @Test
    void aRandomValueIsCheckedAsItIsStored() {
        assertThat(counts("update sales.orders set total = round(cast(random() * 100 as decimal(8, 4)), 2)"))
                .containsExactly(0L, 4L, 0L);
    }

    @Test
    void nestedNumbersAreNotRoundedEither() {
        record Half(@Decimal(precision = 3, scale = 1) BigDecimal depth) {}
        record Halves(int id, Half size) {}
        lake.sql("create table sales.boxes (id int, size struct<depth: int>)");
        lake.sql("insert into sales.boxes values (1, null)");

        assertThatThrownBy(() -> lake.sql("update sales.boxes set size.depth = 1.5"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("1.5");
        lake.newTable("sales.halves")
                .schema(Halves.class)
                .create()
                .append(List.of(new Halves(1, new Half(new BigDecimal("2.5")))));
        for (String statement : List.of(
                "insert into sales.boxes select * from sales.halves",
                "update sales.boxes b set size = h.size from sales.halves h where b.id = h.id")) {
            assertThatThrownBy(() -> lake.sql(statement))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("2.5");
        }
    }

    @Test
    void columnsOfTypesThatOnlyIcebergHasCanBeWritten() {
        UUID id = UUID.fromString("f0000000-0000-0000-0000-000000000001");
        lake.sql("create table odd.ids (id uuid)");
        lake.sql("create table odd.times (id uuid, opens time)");

        lake.sql("insert into odd.ids values (?)", id);
        lake.sql("insert into odd.times values (?, '09:30:00')", id);

        lake.sql("create table odd.copy as select id from odd.ids");

        assertThat(lake.table("odd.copy").scan().list(UUID.class)).containsExactly(id);
        record Id(UUID id) {}
        record Opening(UUID id, LocalTime opens) {}
        assertThat(lake.sql("select * from odd.ids").list(Id.class)).containsExactly(new Id(id));
        assertThat(lake.table("odd.times").scan().list(Opening.class))
                .containsExactly(new Opening(id, LocalTime.of(9, 30)));
    }

    @Test
    void aViewIsKeptAndQueried() {
        lake.createView(
                "sales.large", "select id from orders where total > 6 and customer not in ('a\\', 'using \"x\"')");
        lake.sql("create view reports.renamed (n) as select count(*) from sales.large");

        assertThat(lake.sql("select n from reports.renamed").list(Long.class)).containsExactly(2L);
        assertThatThrownBy(() -> lake.sql("select * from sales.absent").list())
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("absent");
    }

    @Test
    void parquetFoldersAreQueriedAndLoadedWhereThatIsAllowed() {
        Path files = folder.resolve("files");
        orders.scan().where("id < 3").export(files.resolve("a.parquet"));
        orders.scan().where("id >= 3").export(files.resolve("b.parquet"));
        orders.scan().export(folder.resolve("outside.parquet"));

        assertThat(ids(lake.sql("select id from '" + files.resolve("b.parquet") + "'")))
                .containsExactly(3L, 4L);
        lake.sql("create table raw.loaded as select * from read_parquet(?)", files + "/*.parquet");

        assertThat(lake.table("raw.loaded").scan().list(Order.class))
                .containsExactlyInAnyOrderElementsOf(orders.scan().list(Order.class));
        for (String closed : List.of(
                folder + "/outside.parquet",
                files + "/../outside.parquet",
                pathOf(orders.location()) + "/data/*.parquet")) {
            assertThatThrownBy(() ->
                            lake.sql("select * from read_parquet(?)", closed).list())
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("may not use");
        }
    }

    @Test
    void aPrincipalDoesOnlyWhatItIsGranted() {
        lake.sql("create table hr.pay as select 1 as id");
        lake.governance().createPrincipal("ana");
        lake.governance()
                .add(
                        new Rule.Role("sales"),
                        new Rule.Member("sales", "ana"),
                        new Rule.Grant("sales", Privilege.WRITE, Securable.namespace("sales")));
        Lakehouse ana = lake.as("ana");

        ana.sql("delete from sales.orders where id % 2 = 0");

        assertThat(head(orders).summary()).containsEntry("lakehouse.principal", "ana");
        assertThat(ids(ana.sql("select id from sales.orders"))).containsExactly(1L, 3L);
        for (String statement : List.of(
                "select * from hr.pay",
                "delete from hr.pay where id = 1",
                "insert into sales.orders (id) select id from hr.pay",
                "select * from read_parquet('" + folder + "/files/*')")) {
            assertThatThrownBy(() -> ana.sql(statement).list())
                    .as(statement)
                    .isInstanceOf(PermissionDeniedException.class);
        }
    }

    @Test
    void anInterruptCancelsAQuery() throws Exception {
        FutureTask<List<Row>> endless =
                new FutureTask<>(() -> lake.sql("select max(n * 3 % 7) from range(1000000000000000) t(n)")
                        .list());
        Thread reader = new Thread(endless);
        reader.start();
        assertThatThrownBy(() -> endless.get(1500, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);

        reader.interrupt();

        assertThatThrownBy(() -> endless.get(20, TimeUnit.SECONDS)).hasCauseInstanceOf(CancelledException.class);
        // It gets a processor only once the other has stopped.
        assertThat(lake.sql("select distinct customer from sales.orders").count())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void compactionMergesFilesAndAppliesDeletes(int version) {
        orders.setProperty("format-version", String.valueOf(version));
        orders.upsert(List.of(order(1, "zoe", "1.00")));
        List<Order> rows = orders.scan().list(Order.class);
        long bytes = lake.sql("select sum(file_size_in_bytes) from sales.orders.files where content = 0")
                .list(Long.class)
                .get(0);

        Compacted result = orders.maintenance().compact().run();

        assertThat(List.of(
                        result.filesRemoved(), result.bytesRemoved(), result.filesAdded(), result.deleteFilesRemoved()))
                .containsExactly(3L, bytes, 1L, 1L);
        assertThat(orders.inspect().files().list())
                .extracting(file -> file.get("file_size_in_bytes"))
                .containsExactly(result.bytesAdded());
        assertThat(orders.scan().list(Order.class)).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(made(orders.snapshots().get(3))).isTrue();
        assertThat(orders.maintenance().compact().run()).isEqualTo(new Compacted(0, 0, 0, 0, 0, 0));
    }

    @Test
    void compactionKeepsToItsFilterAndItsOrder() {
        LakeTable daily = lake.newTable("sales.daily")
                .schema(Order.class)
                .partitionBy("day(placed_at)")
                .create();
        for (long id : new long[] {2, 3, 1}) {
            daily.append(
                    List.of(new Order(id, "a", null, NOON), new Order(-id, "b'", null, NOON.plus(Duration.ofDays(1)))));
        }

        Compacted sorted = daily.maintenance()
                .compact()
                .where(Filter.sql("placedAt < '2026-03-02' and not (customer = ? or customer like '%z')", "b'"))
                .sortBy("bucket(1, id)", "id desc")
                .partialProgress()
                .run();

        assertThat(List.of(sorted.filesRemoved(), sorted.filesAdded())).containsExactly(3L, 1L);
        assertThat(daily.scan().where("id > 0").select("id").list(Long.class)).containsExactly(3L, 2L, 1L);
        assertThat(daily.maintenance()
                        .compact()
                        .zOrderBy("id", "customer")
                        .submit()
                        .await()
                        .filesRemoved())
                .isEqualTo(4);
        assertThat(made(head(daily))).isTrue();
        assertThat(ids(daily.scan())).containsExactly(-3L, -2L, -1L, 1L, 2L, 3L);
        assertThatThrownBy(() -> daily.maintenance().compact().sortBy("nothing").run())
                .isInstanceOf(InvalidInputException.class);
    }

    @Test
    void manifestsAreMerged() {
        assertThat(orders.maintenance().rewriteManifests().run()).isEqualTo(new FilesRewritten(2, 1));

        assertThat(made(head(orders))).isTrue();
        assertThat(orders.inspect().manifests().count()).isEqualTo(1);
        assertThat(ids(orders.scan())).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void deletesAreRewrittenAsVectors() {
        orders.delete("id in (1, 3)");
        orders.setProperty("format-version", "3");

        assertThat(orders.maintenance().rewriteDeletes().run()).isEqualTo(new FilesRewritten(2, 2));

        assertThat(made(head(orders))).isTrue();
        assertThat(lake.sql("select file_format from sales.orders.files where content = 1")
                        .list(String.class))
                .containsExactly("PUFFIN", "PUFFIN");
        assertThat(ids(orders.scan())).containsExactly(2L, 4L);
    }

    @Test
    void expiryDeletesExactlyWhatItReports() {
        orders.refs().createTag("kept", orders.snapshots().get(0).snapshotId());
        orders.truncate();
        orders.append(List.of(order(5, "eve", "1.00")));
        TableMaintenance.Expiry expiry = orders.maintenance().expireSnapshots().olderThan(Duration.ZERO);
        Set<Path> before = files(orders);
        long bytes = before.stream().mapToLong(file -> file.toFile().length()).sum();

        Expired planned = expiry.dryRun();
        assertThat(files(orders)).isEqualTo(before);
        Expired done = expiry.run();

        assertThat(done).isEqualTo(planned);
        assertThat(done.snapshots()).isEqualTo(2);
        before.removeAll(files(orders));
        assertThat(done.removed().locations())
                .map(ComputeContract::pathOf)
                .containsExactlyInAnyOrderElementsOf(before)
                .filteredOn(file -> file.toString().endsWith(".parquet"))
                .hasSize(1);
        assertThat(done.removed().bytes()).isBetween(1L, bytes);
        assertThat(ids(orders.scan().atRef("kept"))).containsExactly(1L, 2L);
        assertThat(orders.maintenance().verify().run().problems()).isEmpty();
    }

    @Test
    void expiryLeavesFilesThatWereAddedFromElsewhere() {
        Path added = folder.resolve("files/added.parquet");
        orders.scan().export(added);
        orders.maintenance().addFiles(added.toString()).run();
        orders.truncate();

        Expired done = orders.maintenance()
                .expireSnapshots()
                .olderThan(Duration.ZERO)
                .submit()
                .await();

        assertThat(done.removed().filesKept()).isEqualTo(1);
        assertThat(added).exists();
        assertThat(files(orders)).noneMatch(file -> file.toString().endsWith(".parquet"));
    }

    @Test
    void onlyOldOrphansOfTheTableItselfGo() throws IOException {
        Path home = pathOf(orders.location());
        Files.createDirectories(home.resolve("inner/metadata"));
        List<Path> orphans = List.of(home.resolve("data/lost.parquet"), home.resolve("data/odd #name?.parquet"));
        for (Path file : List.of(
                orphans.get(0),
                orphans.get(1),
                home.resolve("inner/metadata/v1.metadata.json"),
                home.resolve("inner/its.parquet"))) {
            Files.writeString(file, "12345");
        }
        for (Path file : files(orders)) {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(4))));
        }
        Files.writeString(home.resolve("data/young.parquet"), "1");
        Set<Path> expected = files(orders);
        orphans.forEach(expected::remove);

        FilesRemoved removed = orders.maintenance().removeOrphans().run();

        assertThat(List.of(removed.files(), removed.bytes())).containsExactly(2L, 10L);
        assertThat(files(orders)).isEqualTo(expected);
    }

    @Test
    void cleanupsRefuseWhatIsNotSafe() throws IOException {
        assertThatThrownBy(() -> orders.maintenance()
                        .removeOrphans()
                        .olderThan(Duration.ofHours(1))
                        .run())
                .hasMessageContaining("allowRecent()");

        Path live = files(orders).stream()
                .filter(file -> file.toString().endsWith(".parquet"))
                .findFirst()
                .orElseThrow();
        Path moved = Files.move(live, live.resolveSibling("moved.parquet"));
        assertThatThrownBy(() -> orders.maintenance()
                        .removeOrphans()
                        .olderThan(Duration.ZERO)
                        .allowRecent()
                        .run())
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("lacks");

        Files.move(moved, live);
        Path manifest =
                pathOf(head(orders).allManifests(orders.iceberg().io()).get(0).path());
        Files.write(manifest, Arrays.copyOf(Files.readAllBytes(manifest), (int) Files.size(manifest) - 40));
        Set<Path> before = files(orders);
        assertThatThrownBy(() -> orders.maintenance()
                        .expireSnapshots()
                        .olderThan(Duration.ZERO)
                        .run())
                .isInstanceOf(StorageException.class);
        assertThat(files(orders)).isEqualTo(before);

        lake.registerTable("old.orders", orders.metadataLocation());
        assertThatThrownBy(() -> lake.sql("call system.expire_snapshots('old.orders', now())"))
                .hasMessageContaining("takeOwnership()");
    }

    @Test
    void proceduresAreCalledFromSql() {
        Row report = lake.sql(
                        "call system.rewrite_data_files(table => 'sales.orders', options => map('target-file-size-bytes', '1000000'))")
                .list()
                .get(0);

        assertThat(report.get("rewritten_data_files_count")).isEqualTo(2L);
        assertThat(made(head(orders))).isTrue();
    }

    @Test
    void aPipelineKeepsItsTablesEqualToTheirQueries() {
        lake.sql("create table raw.numbers as select 1 as n");
        Pipeline pipeline = lake.newPipeline("p")
                .query("made.total", "select sum(n) as n from made.doubled")
                .query("made.doubled", "select n * 2 as n from raw.numbers");
        pipeline.run();
        lake.sql("insert into raw.numbers values (2)");
        pipeline.run();

        assertThat(pipeline.run().steps()).allMatch(step -> step.work() == Refreshed.Work.NONE);
        assertThat(lake.sql("select n from made.total").list(Long.class)).containsExactly(6L);
    }
}
