package dev.lakehouse.duckdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JsonTest extends LoadingTest {
    private static final String FIRST =
            "{\"id\": 1, \"zip\": \"00501\", \"price\": 1234567890123456.78, \"on\": \"2026-03-14\", \"tags\": [], \"at\": {\"lat\": 1}}";
    private static final String SECOND =
            "{\"price\": 2, \"id\": 2, \"tags\": [\"a\", null], \"zip\": \"12\", \"at\": {\"lat\": 1.5, \"ok\": true}}";

    static Stream<String> spellings() {
        return Stream.of(
                "[" + FIRST + "," + SECOND + "]",
                "\uFEFF// Orders\r\n[\r\n" + FIRST + ",\r\n" + SECOND + ",\r\n]\r\n",
                FIRST + "\n\n" + SECOND,
                FIRST.replace(", ", ",\n") + SECOND);
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void arraysAndLinesGiveTheSameTableWithEveryDigit(String text) {
        for (String name : List.of("a.json", "a.jsonl.gz")) {
            assertThat(loaded(file(name, text)))
                    .containsExactly(
                            "id long; zip string; price decimal(18, 2); on date; tags list<string>; at struct<lat decimal(18, 1), ok boolean>",
                            "1 00501 1234567890123456.78 2026-03-14 [] {lat=1.0, ok=null}",
                            "2 12 2.00 null [a, null] {lat=1.5, ok=true}");
        }
    }

    @Test
    void whatHasNoOneTypeIsKeptAsText() {
        assertThat(loaded(file("a.jsonl", """
                        {"a": 1, "b": {"x": 1}, "c": {}, "d": 12345678901234567890, "e": 1e999999999}
                        {"a": "x", "b": [2.50], "c": null, "d": 1}""")))
                .containsExactly(
                        "a string; b string; c string; d string; e string",
                        "1 {\"x\":1} {} 12345678901234567890 1E+999999999",
                        "x [2.50] null 1 null");
    }

    @Test
    void anExistingTableGivesTheTypes() {
        run(
                "create table raw.t (order_id int, d date, m map<int, double>, v variant, c string default 'US') tblproperties ('format-version' = 3)");

        lake.load(
                "raw.t",
                file(
                        "a.json",
                        "{\"orderId\": \"7\", \"d\": \"31/12/2026\", \"m\": {\"1\": 0.1}, \"v\": {\"a\": [1.50]}}"));

        assertThat(lines(lake.table("raw.t").scan())).containsExactly("7 2026-12-31 {1=0.1} {\"a\":[1.50]} US");
    }

    @Test
    void aBadRowNamesItsLineOrIsSetAside() {
        run("create table raw.t (id int not null, s struct<n: int>)");
        Path file = file("a.jsonl", """
                {"id": 1}
                {"id": 2, "s": {"n": 1.5}}
                {"s": null}
                {"id": 3, "id": 4}
                7
                {"id": 5, "s": {"other": 1}}
                {"id": 6
                {"id": 7}
                """);

        failure(file).hasMessageContainingAll("line 4", "Duplicate");
        failure(file("b.json", "[\n{\"id\": 1},\n{\"id\": 1.5}]")).hasMessageContainingAll("line 3", "'id'", "1.5");
        failure(file("b.json", "[\n{\"id\": 1},\n")).hasMessageContaining("not JSON");
        failure(file("b.json", "[".repeat(200))).hasMessageContaining("nesting depth");
        failure(file("b.json", "\n{\"id\": \"é\"}".getBytes(ISO_8859_1)))
                .hasMessageContainingAll("line 2", "encoding(");
        lake.newLoad("raw.t").from(file).rejectsTo("raw.bad").run();

        assertThat(rows("select id from raw.t")).containsExactly("1", "7");
        assertThat(rows("select list(line order by line) from raw.bad")).containsExactly("[2, 3, 4, 5, 6, 7]");
    }

    @Test
    void anEscapedNulIsTextAndAnEmptyKeyNamesItsOption() {
        Path file = file("a.json", "{\"\": 0, \"s\": \"a\\u0000b\"}");
        failure(file).hasMessageContainingAll("line 1", "ignoringColumns(\"\")");

        lake.newLoad("raw.t").from(file).ignoringColumns("").run();

        assertThat(lake.table("raw.t").scan().list(String.class)).containsExactly("a\0b");
    }
}
