package dev.lakehouse.benchmarks.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.benchmarks.data.Tpch;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class TpchTest {
    @Test
    void allQueriesAtScale1GiveTheAnswersOfDuckDbOnTheBareFiles(@TempDir Path folder) throws Exception {
        try (Lakehouse lake = Lakehouse.local(folder);
                DuckDb bare = new DuckDb(folder)) {
            Tpch.create(lake);
            for (String table : lake.tables()) {
                bare.createView(table, lake.table(table).metadataLocation());
            }

            assertThat(Tpch.queries())
                    .hasSize(22)
                    .allSatisfy(query -> assertThat(comparable(lake.sql(query).stream()
                                    .map(row -> row.toMap().values())))
                            .as(query)
                            .isNotEmpty()
                            .isEqualTo(comparable(bare.query(query).stream())));
        }
    }

    /** The driver gives a sum of integers as a BigInteger, and the last bits of a mean depend on the order of the sum. */
    private static List<String> comparable(Stream<? extends Collection<?>> rows) {
        return rows.map(row -> row.stream()
                        .map(value -> value instanceof Double mean
                                ? String.format(Locale.ROOT, "%.11e", mean)
                                : String.valueOf(value))
                        .collect(Collectors.joining("|")))
                .toList();
    }
}
