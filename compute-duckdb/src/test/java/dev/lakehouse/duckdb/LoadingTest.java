package dev.lakehouse.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.LakeLoad;
import dev.lakehouse.LakehouseException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.assertj.core.api.AbstractThrowableAssert;

/** Gives tests of loading their files, and a short way to look at a table. */
abstract class LoadingTest extends SqlTest {
    private int tables;

    Path file(String name, String text) {
        return file(name, text.getBytes(UTF_8));
    }

    Path file(String name, byte[] bytes) {
        Path file = folder.resolve("in").resolve(name);
        try {
            Files.createDirectories(file.getParent());
            try (OutputStream out = name.endsWith(".gz")
                    ? new GZIPOutputStream(Files.newOutputStream(file))
                    : Files.newOutputStream(file)) {
                out.write(bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file;
    }

    /** Loads into a new table, and gives its columns and then its rows. */
    List<String> loaded(Path file, UnaryOperator<LakeLoad> options) {
        String table = "raw.t" + ++tables;
        options.apply(lake.newLoad(table).from(file)).run();
        return contents(table);
    }

    List<String> loaded(Path file) {
        return loaded(file, load -> load);
    }

    List<String> contents(String table) {
        return Stream.concat(Stream.of(columns(table)), lines(lake.table(table).scan()).stream())
                .toList();
    }

    String columns(String table) {
        return lake.table(table).schema().columns().stream()
                .map(column -> column.name() + " " + column.type().toString().replaceAll("\\d+: |: optional", ""))
                .collect(Collectors.joining("; "));
    }

    AbstractThrowableAssert<?, ?> failure(Path file) {
        return assertThatThrownBy(() -> lake.load("raw.t", file)).isInstanceOf(LakehouseException.class);
    }
}
