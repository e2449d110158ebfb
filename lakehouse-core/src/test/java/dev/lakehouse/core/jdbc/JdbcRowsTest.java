package dev.lakehouse.core.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.Row;
import dev.lakehouse.Rows;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.LakeTest;
import dev.lakehouse.core.Postgres;
import dev.lakehouse.core.column.Display;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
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
                        "string 01:02:03+04");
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
}
