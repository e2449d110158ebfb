package dev.lakehouse.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Row;
import dev.lakehouse.core.model.PlainRows;
import dev.lakehouse.core.model.StockIceberg;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Parquet files from other people's tools. The interop tests compare every one of them with PyArrow's reading too. */
@EnabledIfSystemProperty(named = Corpus.PROPERTY, matches = ".+")
class CorpusTest extends LakeTest {
    private static final String EXPECTED = "_expect.csv";

    static Stream<Path> parquetFiles() throws IOException {
        return Corpus.files(".parquet");
    }

    static Stream<Path> expectations() throws IOException {
        return Corpus.files(EXPECTED);
    }

    @ParameterizedTest
    @MethodSource("parquetFiles")
    void aFileLoadsWholeIntoATableThatIcebergReadsAsWeDo(Path file) throws IOException {
        lake.load("corpus.t", file);

        LakeTable table = lake.table("corpus.t");
        assertThat(table.scan().count())
                .isEqualTo(ParquetJava.rowGroups(file).stream()
                        .mapToLong(group -> group.getRowCount())
                        .sum());
        PlainRows.of(table.scan()).assertEqualTo(StockIceberg.read(table), "our read");
    }

    @ParameterizedTest
    @MethodSource("expectations")
    void aFileHoldsWhatItsPublishersExpect(Path csv) throws IOException {
        List<List<String>> expected = Files.readAllLines(csv).stream()
                .skip(1)
                .map(line -> Arrays.stream(line.split(",(?=(?:[^\"]*\"[^\"]*\")*[^\"]*$)", -1))
                        .map(cell -> cell.replace("\"", ""))
                        .toList())
                .toList();

        lake.load("corpus.t", csv.resolveSibling(csv.getFileName().toString().replace(EXPECTED, ".parquet")));

        assertThat(lake.table("corpus.t").scan().list().stream()
                        .map(CorpusTest::cells)
                        .toList())
                .isEqualTo(expected);
    }

    private static List<String> cells(Row row) {
        return row.toMap().values().stream()
                .map(value -> Objects.toString(value, ""))
                .toList();
    }
}
