package dev.lakehouse.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder of public data outside the project. Its {@code parquet} folder has files of apache/parquet-testing. */
public final class Corpus {
    public static final String PROPERTY = "lakehouse.corpus";

    private Corpus() {}

    public static Stream<Path> files(String suffix) throws IOException {
        try (Stream<Path> all = Files.list(Path.of(System.getProperty(PROPERTY), "parquet"))) {
            List<Path> found = all.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
            assertThat(found).as("the corpus's files that end in %s", suffix).isNotEmpty();
            return found.stream();
        }
    }
}
