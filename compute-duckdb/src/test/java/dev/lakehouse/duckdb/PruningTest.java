package dev.lakehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Metastore;
import dev.lakehouse.core.MemoryStorage;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PruningTest extends SqlTest {
    private static final String SECOND_DAY = "placed_at >= '2026-01-02' and placed_at < '2026-01-03'";

    private List<Long> filesRead(String query) {
        return lake.sql("explain " + query).stream()
                .map(row -> row.get("files_read", Long.class))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from sales.orders where " + SECOND_DAY,
                "select * from sales.orders o where o.id between 24 and 47 and length(customer) > 0",
                "select * from sales.orders where not (id < 24 or 47 < id)",
                "select * from sales.orders where placed_at::date = date '2026-01-01' + interval 1 day",
                "select * from sales.orders where placed_at::date < timestamp '2026-01-02 05:00:00' and total >= 6",
                "select * from (select id as n, total * 2 as twice from sales.orders) s where s.n >= 24 and n < 48",
                "select * from sales.recent where id < 48",
                "select * from range(1) r join sales.orders on " + SECOND_DAY,
                "select * from range(1) r left join sales.orders on " + SECOND_DAY,
                "select * from range(2) r(n), sales.orders where (n = 0 and id in (24, 25)) or (n = 1 and id between 26 and 47)"
            })
    void aFilterPrunesFiles(String query) {
        fourDays();
        lake.createView("sales.recent", "select * from orders where id >= 24");

        assertThat(filesRead(query)).containsExactly(1L);
        assertThat(lake.sql(query).list()).hasSize(24);
    }

    /** The same query over a CTE, into which no filter is pushed, says what is right. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "select count(*) from range(99) r left join %s o on o.id = r.range where o.id is null",
                "select count(*) from %s o left join range(3) r on o.id < 3 and o.id = r.range",
                "select count(*) from %s o full join range(3) r on o.id < 3 and o.id = r.range",
                "select count(*) from %s o anti join range(3) r on o.id < 3",
                "select count(*) from (select 30 as id) r asof join %s o on r.id >= o.id where o.id < 24",
                "select count(*) from (select * from %s order by id limit 30) where id > 24",
                "select sum(n) from (select id, row_number() over (order by id) as n from %s) where id > 90",
                "select sum(total) from (select distinct on (customer) id, total from %s order by customer, id) where id > 30",
                "select count(*) from (select id + 50 as id, * from %s) where id < 60",
                "select count(*) from (select * replace (id + 50 as id) from %s) where id < 60 and id > 30",
                "select count(*) from %s o(total, customer, id) where id < 10",
                "select count(*) from %s where not (id < 24 and customer || '' = 'x')",
                "select count(*) from %s where id < 5 or length(customer) = 10",
                "select count(*) from %s where id not in (1, null)",
                "select count(*) from %s where id > 23.5 and id < 1e30 and total <> 6.001",
                "select count(*) from %s where customer collate nocase = 'CUSTOMER-1'",
                "select count(*) from (select '01' as id) t join %s using (id) where id = '01'",
                "select count(*) from (select 1 as id) o where exists (select * from %s i where o.id = 1 and i.id = 90)"
            })
    void aFilterIsNotPushedWhereThatWouldChangeTheAnswer(String query) {
        fourDays();

        assertThat(rows(query.formatted("sales.orders")))
                .isEqualTo(rows("with whole as (select * from sales.orders) " + query.formatted("whole")));
    }

    record Wide(long id, int small, String noise) {}

    @Test
    void remoteStorageGivesOnlyTheColumnsAndFilesThatAreNeededAndOnlyOnce() {
        MemoryStorage storage = new MemoryStorage();
        reopen(builder -> builder.storage(storage).metastore(Metastore.sqlite(folder.resolve("remote.db"))));
        LakeTable table = lake.newTable("a.t").schema(Wide.class).create();
        for (long from : new long[] {0, 100_000}) {
            table.append(LongStream.range(from, from + 100_000)
                    .mapToObj(id -> new Wide(id, (int) id % 7, UUID.randomUUID() + "" + UUID.randomUUID())));
        }
        lake.createView("a.v", "select * from a.t");
        long stored =
                dataFiles(table).stream().mapToLong(DataFile::fileSizeInBytes).sum();
        Supplier<List<MemoryStorage.Request>> reads = () -> storage.takeRequests().stream()
                .filter(request -> request.is("read", ".parquet"))
                .toList();
        storage.takeRequests();

        assertThat(rows("select count(*), max(small) from a.v where id >= 100000"))
                .containsExactly("100000 6");
        List<MemoryStorage.Request> first = reads.get();
        assertThat(first.stream().map(MemoryStorage.Request::name).distinct()).hasSize(1);
        assertThat(first.stream().mapToLong(MemoryStorage.Request::bytes).sum()).isLessThan(stored / 10);

        assertThat(rows("select min(id), max(small) from a.t where id >= 100000"))
                .containsExactly("100000 6");
        assertThat(reads.get()).isEmpty();

        table.delete("id = 100000");
        assertThat(rows("select min(id), max(small) from a.t where id >= 100000"))
                .containsExactly("100001 6");
    }
}
