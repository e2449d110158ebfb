package dev.lakehouse.core.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.lakehouse.LakeTable;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.Row;
import dev.lakehouse.Rows;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.LakeTest;
import dev.lakehouse.core.Postgres;
import dev.lakehouse.core.column.Display;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;
import org.sqlite.SQLiteDataSource;

class JdbcRowsTest extends LakeTest {
    private static DataSource postgres(String... statements) {
        String url = Postgres.newSchema();
        Postgres.run(url, statements);
        PGSimpleDataSource database = new PGSimpleDataSource();
        database.setUrl(url);
        return database;
    }

    private static List<String> described(Rows rows) {
        Row first = rows.list().get(0);
        return rows.schema().columns().stream()
                .map(column -> column.type() + " " + Display.text(first.get(column.name()), 100))
                .toList();
    }

    @Test
    void aPostgresTableIsCopiedInOneLineWithItsTypes() {
        DataSource database = postgres("""
                create table t (a bool, b int2, c int8, d float4, e float8, f numeric(30, 2), g numeric, h text, i bytea, j uuid,
                  k date, l time, m timestamp, n timestamptz, o int4[], p jsonb, q interval, r bit(3), s money, u timetz)""", """
                insert into t values (true, 1, 9007199254740993, 0.1, 0.1, 1234567890123456789012.34, 0.5, 'ż', '\\x01ff',
                  '00000000-0000-0000-0000-000000000007', '1500-03-01', '23:59:59.999999', '2026-03-29 02:30:00',
                  '2026-01-01 00:00:00+05', '{1,null}', '{"a": 1}', '1 day', B'101', 1.5, '01:02:03+04')""", "insert into t default values");

        lake.newTable("a.t").createFrom(lake.rows(database, "select * from t"));

        assertThat(described(lake.table("a.t").scan()))
                .containsExactly(
                        "boolean true",
                        "int 1",
                        "long 9007199254740993",
                        "float 0.1",
                        "double 0.1",
                        "decimal(30, 2) 1234567890123456789012.34",
                        "decimal(38, 18) 0.500000000000000000",
                        "string ż",
                        "binary 0x01ff",
                        "uuid 00000000-0000-0000-0000-000000000007",
                        "date 1500-03-01",
                        "time 23:59:59.999999",
                        "timestamp 2026-03-29T02:30",
                        "timestamptz 2025-12-31T19:00:00Z",
                        "list<int> [1, null]",
                        "string {\"a\": 1}",
                        "string 1 day",
                        "string 101",
                        "string $1.50",
                        "string 01:02:03+04:00");
        assertThat(lake.table("a.t").scan().list().get(1).toMap().values()).containsOnlyNulls();
    }

    @Test
    void aQueryIsStreamedAndRunsAfreshEachTime() {
        // The last row fails, so only a read that has not fetched it can succeed.
        Rows rows = lake.rows(
                postgres(),
                "select 1 / (? - n) as n, ?::timestamptz as at from generate_series(1, 200000) n",
                200_000,
                Instant.EPOCH);

        assertThat(rows.toText(1)).contains("1970-01-01T00:00:00Z");
        assertThatThrownBy(rows::count).isInstanceOf(StorageException.class).hasMessageContaining("division by zero");
    }

    @Test
    void aValueThatDoesNotFitIsAnError() {
        DataSource database = postgres();

        assertThatThrownBy(lake.rows(database, "select 0.1234567890123456789012 + 0 as n")::list)
                .hasMessageContaining("Row 1, column 'n'");
        assertThatThrownBy(lake.rows(database, "select 'infinity'::timestamp as t")::list)
                .hasMessageContaining("column 't'");
        assertThatThrownBy(lake.rows(database, "select 1 as n, 2 as n")::list)
                .hasMessageContaining("two columns named 'n'");
    }

    @Test
    void aResultOfSqliteKeepsItsWideNumbersAndIsReadOnce() throws SQLException {
        SQLiteDataSource database = new SQLiteDataSource();
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("create table t (n integer, x real, day date)");
            statement.execute(
                    "insert into t values (1, 0.1, '2026-01-01'), (9007199254740993, null, null), ('many', 1, null)");
            Rows rows = lake.rows(statement.executeQuery("select * from t limit 2"));

            assertThat(texts(rows))
                    .containsExactly("{n=1, x=0.1, day=2026-01-01}", "{n=9007199254740993, x=null, day=null}");
            assertThatThrownBy(rows::list).hasMessageContaining("only once");
            assertThatThrownBy(lake.rows(statement.executeQuery("select * from t"))::list)
                    .hasMessageContaining("Row 3, column 'n'");
        }
    }

    @Test
    void aColumnOfSqliteHasItsDeclaredTypeWhateverItsFirstValue() throws SQLException {
        try (Connection connection = new SQLiteDataSource().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "create table t (price decimal(10, 2), share numeric, name nvarchar(9), note json, flag bool, at datetime)");
            statement.execute(
                    "insert into t values (10.00, 1, null, null, null, 0), (19.99, 0.1, 'a', '{}', true, '2026-01-01 10:00')");

            assertThat(texts(lake.rows(
                            statement.executeQuery("select *, id * 2 as twice from (select *, rowid as id from t)"))))
                    .containsExactly(
                            "{price=10.00, share=1.000000000000000000, name=null, note=null, flag=null, at=0, id=1, twice=2}",
                            "{price=19.99, share=0.100000000000000000, name=a, note={}, flag=1, at=2026-01-01 10:00, id=2, twice=4}");

            statement.execute("create table keys as select 1 as n");
            statement.execute("alter table keys add id uuid default x'ff00'");
            assertThat(described(lake.rows(statement.executeQuery("select id from keys"))
                            .cache()))
                    .containsExactly("binary 0xff00");
        }
    }

    @Test
    void aResultThatWasClosedIsNotTakenForAnEmptyOne() throws SQLException {
        try (Connection connection = new SQLiteDataSource().getConnection();
                Statement statement = connection.createStatement()) {
            assertThat(lake.rows(statement.executeQuery("select 1 as n where false"))
                            .list())
                    .isEmpty();
            Rows rows;
            try (ResultSet result = statement.executeQuery("select 1 as n")) {
                rows = lake.rows(result);
            }

            assertThatThrownBy(rows::list).hasMessageContaining("was closed");
        }
    }

    @Test
    void postgresArraysOfDecimalsAndOfPaddedTextAreLists() {
        assertThat(described(lake.rows(
                        postgres(),
                        "select '{1.5,null}'::numeric(4, 2)[] as a, '{x}'::char(1)[] as b, '{1}'::int2[] as c")))
                .containsExactly("list<decimal(4, 2)> [1.50, null]", "list<string> [x]", "list<int> [1]");
    }

    @Test
    void aPooledConnectionGoesBackHoweverAReadEnds() {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(postgres());
            pool.setMaximumPoolSize(1);
            pool.setConnectionTimeout(2000);
            Rows rows = lake.rows(pool, "select n as id, '01:02:03+04'::timetz as at from generate_series(1, 30000) n");
            lake.newTable("a.t").createFrom(rows);
            LakeTable table = lake.table("a.t");

            assertThat(rows.toText(1)).contains("01:02:03+04:00");
            try (Stream<Row> early = rows.stream()) {
                assertThat(early.findFirst()).isPresent();
            }
            for (String query : List.of(
                    "selec",
                    "select 1 as nope",
                    "select 'x' as id",
                    "select 1 / (2500 - n) as id from generate_series(1, 3000) n")) {
                assertThatThrownBy(() -> table.append(lake.rows(pool, query))).isInstanceOf(LakehouseException.class);
            }
            table.iceberg()
                    .updateProperties()
                    .set("write.parquet.compression-codec", "nope")
                    .commit();
            assertThatThrownBy(() -> table.append(rows)).hasMessageContaining("nope");

            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
            // The driver changes to its binary protocol at the sixth run.
            for (int run = 0; run < 6; run++) {
                assertThat(rows.toText(1)).contains("01:02:03+04:00");
            }
        }
    }
}
