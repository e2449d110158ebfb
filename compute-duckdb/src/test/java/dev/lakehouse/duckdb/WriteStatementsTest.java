package dev.lakehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.Commit;
import dev.lakehouse.Compute;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Metastore;
import dev.lakehouse.QualityRule;
import dev.lakehouse.core.MemoryStorage;
import dev.lakehouse.core.Threads;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WriteStatementsTest extends SqlTest {
    private static final String COUNTS = "select id, n from a.t order by id";

    private void counts(String properties) {
        run(
                "create table a.t (id bigint primary key, n int, note string) tblproperties (" + properties + ")",
                "insert into a.t values (1, 10, 'a'), (2, 20, 'b')",
                "insert into a.t values (3, 30, 'c'), (4, null, 'd')");
    }

    private List<Long> changed(String statement, Object... parameters) {
        Commit commit = lake.sql(statement, parameters).list(Commit.class).get(0);
        return List.of(commit.insertedRows(), commit.updatedRows(), commit.deletedRows());
    }

    static Stream<String> modes() {
        return Stream.of(
                "",
                "'format-version' = '3'",
                "'write.delete.mode' = 'copy-on-write', 'write.update.mode' = 'copy-on-write', 'write.merge.mode' = 'copy-on-write'");
    }

    @Test
    void insertConvertsAsSqlDoesButNeverRounds() {
        run(
                """
                create table a.t (id int not null, price decimal(5,2), f float, d date, at timestamptz, u uuid,
                  s struct<x: int, day: date>, tags array<string>, m map<string, double>)""",
                """
                insert into a.t values (1, 2.5, 0.1, '2026-03-04', '2026-03-04 05:00', 'f0000000-0000-0000-0000-000000000001',
                  (1, '2026-01-01'), ['a'], map {'k': 1.5})""",
                "insert into a.t (d, id, s) select date '2026-01-02', 2::bigint, {day: '2026-01-03'}",
                "insert into a.t by name select 3 as ID, null as price, [] as tags");

        assertThat(lines(lake.table("a.t").scan()))
                .containsExactly(
                        "1 2.50 0.1 2026-03-04 2026-03-04T05:00:00Z f0000000-0000-0000-0000-000000000001 {x=1, day=2026-01-01} [a] {k=1.5}",
                        "2 null null 2026-01-02 null null {x=null, day=2026-01-03} null null",
                        "3 null null null null null null [] null");
        refusal("insert into a.t (id, price) values (4, 2.505)")
                .hasMessageContaining("'price'")
                .hasMessageContaining("2.505");
        refusal("insert into a.t (id) values (1.5)").hasMessageContaining("1.5");
        refusal("insert into a.t (id) values (null)").hasMessageContaining("required");
        refusal("insert into a.t values (1, 2)").hasMessageContaining("2 values for the 9 columns");
        refusal("update a.t set price = price / 3").hasMessageContaining("without being changed");
        assertThat(lake.table("a.t").snapshots()).hasSize(3);
    }

    @Test
    void insertReadsItsOwnTableOverwritesAndReplacesByKey() {
        counts("");

        assertThat(changed("with s as (from a.t) insert into a.t select id + 4, n, note from s where id < ?", 3))
                .containsExactly(2L, 0L, 0L);
        assertThat(changed("insert or replace into a.t values (6, 66, null), (7, 77, null)"))
                .containsExactly(1L, 1L, 0L);
        assertThat(changed("insert overwrite a.t select * from a.t where id > 4"))
                .containsExactly(3L, 0L, 7L);
        assertThat(rows(COUNTS)).containsExactly("5 10", "6 66", "7 77");
        assertThat(changed("truncate table a.t")).containsExactly(0L, 0L, 3L);
    }

    @ParameterizedTest
    @MethodSource("modes")
    void updateAndDeleteTakeAnyExpression(String properties) {
        counts(properties);

        assertThat(changed("update a.t set n = n * 2 + length(note), note = upper(note) where id % 2 = ?", 1))
                .containsExactly(0L, 2L, 0L);
        assertThat(changed("update a.t x set x.n = (select max(n) from a.t) where n is null"))
                .containsExactly(0L, 1L, 0L);
        assertThat(changed("update a.t set n = s.n from (values (2, 5), (9, 9)) s(id, n) where s.id = t.id"))
                .containsExactly(0L, 1L, 0L);
        assertThat(rows("from a.t order by id")).containsExactly("1 21 A", "2 5 b", "3 61 C", "4 61 d");

        assertThat(changed("delete from a.t where n < (select avg(n) from a.t) and note = lower(note)"))
                .containsExactly(0L, 0L, 1L);
        assertThat(changed("delete from a.t using (values (3), (3)) s(id) where s.id = t.id"))
                .containsExactly(0L, 0L, 1L);
        assertThat(changed("delete from a.t where n <> 61")).containsExactly(0L, 0L, 1L);
        assertThat(changed("update a.t set n = 0 where id > 99")).containsExactly(0L, 0L, 0L);
        assertThat(lines(lake.table("a.t").scan())).containsExactly("4 61 d");
        assertThat(changed("delete from a.t")).containsExactly(0L, 0L, 1L);
    }

    @ParameterizedTest
    @MethodSource("modes")
    void mergeTakesTheFirstClauseThatHolds(String properties) {
        counts(properties);
        run("create table a.s as from (values (1, 1), (2, -1), (3, 0), (8, 8), (9, -9)) v(id, n)");

        assertThat(changed("""
                merge into a.t as t using a.s s on t.id = s.id
                when matched and s.n = 0 then do nothing
                when matched and s.n < 0 then delete
                when matched then update set n = case when t.n > 5 then t.n + s.n else 0 end
                when not matched and s.n > ? then insert (id, n) values (s.id, s.n * 10)
                when not matched by source then update set note = 'gone'""", 0)).containsExactly(1L, 2L, 1L);
        assertThat(rows("from a.t order by id")).containsExactly("1 11 a", "3 30 c", "4 null gone", "8 80 null");

        assertThat(changed("""
                merge into a.t using (select 8 as id, 1 as n, 'x' as note union all select 9, 2, 'y') as src using (id)
                when matched then update set * when not matched then insert *""")).containsExactly(1L, 1L, 0L);
        assertThat(rows("from a.t where id > 4 order by id")).containsExactly("8 1 x", "9 2 y");
    }

    @Test
    void twoSourceRowsForOneRowAreRefused() {
        counts("");

        refusal("merge into a.t using (values (1), (1)) s(id) on s.id = t.id when matched then update set n = 0")
                .hasMessageContaining("Several source rows");
        assertThat(lake.table("a.t").snapshots()).hasSize(2);
        assertThat(unreferencedFiles(lake.table("a.t"))).isEmpty();
    }

    @Test
    void anUpdateKeepsLineageSetsFieldsAndMovesRowsBetweenPartitionsOfABranch() {
        run(
                "create table a.t (id int, p string, s struct(a int, b int)) partitioned by (p) tblproperties ('format-version' = 3)",
                "insert into a.t values (1, 'x', {a: 1, b: 2}), (2, 'x', null)",
                "alter table a.t create branch audit",
                "update a.t.branch_audit set p = 'y', s.b = id * 10");

        assertThat(rows("select id, p, s, _row_id from a.t.branch_audit where p = 'y' order by id"))
                .containsExactly("1 y {a=1, b=10} 0", "2 y {a=null, b=20} 1");
        assertThat(rows("select distinct p from a.t")).containsExactly("x");
    }

    @Test
    void aChangeLargerThanMemoryOnRemoteStorageIsWhole() {
        reopen(builder -> builder.storage(new MemoryStorage())
                .metastore(Metastore.sqlite(folder.resolve("remote.db")))
                .compute(Compute.embedded().memory(4 << 20)));
        run(
                "create table a.t partitioned by (bucket(3, id)) as select range as id, range as n, 'row ' || range as note from range(100000)");

        assertThat(changed("update a.t set n = n * 2 where id % 3 <> 0")).containsExactly(0L, 66_666L, 0L);
        assertThat(rows("select count(*) from a.t where n = if(id % 3 = 0, id, id * 2) and note = 'row ' || id"))
                .containsExactly("100000");
    }

    @Test
    void concurrentIncrementsAreAllKept() {
        counts("");

        try (Lakehouse other = Lakehouse.local(folder.resolve("lake"))) {
            Threads.run(
                    4,
                    thread -> IntStream.range(0, 3)
                            .forEach(i ->
                                    (thread % 2 == 0 ? lake : other).sql("update a.t set n = n + 1 where id = 1")));
        }

        assertThat(rows("select n from a.t where id = 1")).containsExactly("22");
    }

    @Test
    void aClauseIsChosenOnceForEachRow() {
        run("create table a.t as select range as id, 0 as n from range(1000)", """
merge into a.t using range(1000) s(id) on s.id = t.id
when matched and random() < 0.5 then update set n = 1
when matched then update set n = 2""");

        assertThat(rows("select distinct n from a.t order by 1")).containsExactly("1", "2");
        assertThat(changed("merge into a.t using range(9) s(id) on s.id = t.id when matched then do nothing"))
                .containsExactly(0L, 0L, 0L);
        refusal("update a.t set n = 0 where step = 0").hasMessageContaining("step");
    }

    @Test
    void aStatementLeavesTheRowsWhoseNewValuesAreDropped() {
        lake.sql("create table shop.stock as select id, id as n from range(30000) t(id)");
        LakeTable stock = lake.table("shop.stock");
        stock.quality().set(QualityRule.expect("enough", "n >= 0").orDrop());

        lake.sql("update shop.stock set n = case when id % 3 = 0 then -1 else n + 1 end");
        lake.sql(
                "merge into shop.stock t using (values (-1), (30000)) s(id) on t.id = s.id when not matched then insert values (s.id, s.id)");

        assertThat(lake.sql("select count(*) from shop.stock where n = case when id % 3 = 0 then id else id + 1 end")
                        .list(Long.class))
                .containsExactly(30_001L);
        assertThat(stock.scan().count()).isEqualTo(30_001);
    }
}
