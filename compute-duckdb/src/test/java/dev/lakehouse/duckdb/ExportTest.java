package dev.lakehouse.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.ExportFormat;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Rows;
import dev.lakehouse.core.model.Dice;
import dev.lakehouse.core.model.PlainRows;
import dev.lakehouse.core.model.RandomTable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest extends LoadingTest {
    static LongStream seeds() {
        return Dice.seeds(8);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void anyTableComesBackFromParquet(long seed) {
        RandomTable model = RandomTable.next(new Dice(seed));
        LakeTable table = model.create(lake, "random.t");
        table.append(model.rows());

        assertThat(table.scan().export(folder.resolve("out/t.parquet")))
                .isEqualTo(model.rows().size());
        table.truncate();
        lake.load("random.t", folder.resolve("out/t.parquet"));

        PlainRows.of(table.scan()).byId().assertEqualTo(model.plain(), model.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"t.parquet", "t.csv", "t.csv.gz", "t.jsonl"})
    void everyFormatIsReadBackByALoadAndByDuckDb(String name) throws SQLException {
        run("""
                create table a.t as select * from (values
                  (1, ' a,"b"\n', 0.10, 1e-7, date '2026-03-04', time '01:02', timestamptz '2021-10-31 00:30', from_hex('00ff'), [{n: 1}], map {1: 'x'}),
                  (2, '', null, 'nan'::double, null, null, null, null, null, null),
                  (3, null, null, null, null, null, null, null, [], null)) v(id, "a b", price, d, "day", t, "at", b, l, m)""");
        Path file = folder.resolve(name);
        LakeTable table = lake.table("a.t");
        List<String> before = contents("a.t");

        table.scan().export(file);
        table.truncate();
        lake.load("a.t", file);

        assertThat(contents("a.t")).isEqualTo(before);
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement();
                ResultSet first = statement.executeQuery("select \"a b\", \"day\"::varchar from '" + file + "'")) {
            assertThat(first.next()).isTrue();
            assertThat(List.of(first.getString(1), first.getString(2))).containsExactly(" a,\"b\"\n", "2026-03-04");
        }
    }

    @Test
    void textStaysTextInASpreadsheetAndExactForAProgram() {
        Rows rows = lake.sql(
                "select unnest(?) as \"=name\", -1 as n",
                List.of("=1+1", " @x", "-2", "\tx", "00501", "1-2", "MAR1", "true", "a=b", "1 Main St"));
        Path file = folder.resolve("t.csv");

        rows.export(file, ExportFormat.SPREADSHEET_CSV);
        assertThat(file)
                .usingCharset(UTF_8)
                .hasContent(
                        "\uFEFF'=name,n\n'=1+1,-1\n' @x,-1\n'-2,-1\n\"'\tx\",-1\n'00501,-1\n'1-2,-1\n'MAR1,-1\n'true,-1\na=b,-1\n1 Main St,-1\n");

        rows.export(file, ExportFormat.CSV);
        assertThat(file).content(UTF_8).startsWith("=name,n\r\n=1+1,-1\r\n\" @x\",-1\r\n-2,-1\r\n");
        assertThatThrownBy(() -> rows.export(file)).hasMessageContainingAll("formula", "SPREADSHEET_CSV");
    }

    @Test
    void anExportThatFailsLeavesTheOldFileAndNoOther() {
        Path file = file("t.jsonl", "old");

        assertThatThrownBy(() -> lake.sql("select if(range < 900000, 1, error('late')) from range(1000000)")
                        .export(file))
                .hasMessageContaining("late");
        assertThatThrownBy(() -> lake.sql("select 1").export(file.resolveSibling("t.xlsx")))
                .hasMessageContaining("ExportFormat");

        assertThat(file).hasContent("old");
        assertThat(file.getParent()).isDirectoryNotContaining(other -> !other.equals(file));
    }
}
