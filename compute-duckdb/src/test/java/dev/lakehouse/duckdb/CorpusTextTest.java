package dev.lakehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.core.Corpus;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Public files that other people's tools wrote, against what their publishers say of them. */
@EnabledIfSystemProperty(named = Corpus.PROPERTY, matches = ".+")
class CorpusTextTest extends LoadingTest {
    private void load(String name) {
        lake.load("raw.t", Path.of(System.getProperty(Corpus.PROPERTY), "text", name));
    }

    @Test
    void zipCodesKeepTheirZeros() {
        load("zipcodes.csv");

        assertThat(rows("select count(*), count_if(zip_code like '0%'), min(length(zip_code)) from raw.t"))
                .containsExactly("42049 3256 5");
    }

    @Test
    void theCo2SeriesHasDatesAndAHeaderWithASpace() {
        load("co2-concentration.csv");

        assertThat(rows("select count(*), min(date), arg_min(\"adjusted CO2\", date) from raw.t"))
                .containsExactly("741 1958-03-01 314.44");
    }

    @Test
    void penguinsComeFromAnArray() {
        load("penguins.json");

        assertThat(rows("select count(*), first(\"Beak Length (mm)\") from raw.t"))
                .containsExactly("344 39.1");
    }

    @Test
    void earthquakesAreOneNestedDocument() {
        load("earthquakes.json");

        assertThat(rows("select len(features), metadata.count, features[1].properties.mag from raw.t"))
                .containsExactly("1707 1707 2.00");
    }
}
