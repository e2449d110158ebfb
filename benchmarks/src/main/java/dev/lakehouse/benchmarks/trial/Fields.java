package dev.lakehouse.benchmarks.trial;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Lines of {@code name=value}: the form in which jobs and results pass between processes, Python's too. */
final class Fields {
    private final Map<String, String> values = new LinkedHashMap<>();

    static Fields read(Path file) throws IOException {
        var fields = new Fields();
        for (String line : Files.readAllLines(file)) {
            String[] parts = line.split("=", 2);
            fields.put(parts[0], parts[1]);
        }
        return fields;
    }

    void write(Path file) throws IOException {
        List<String> lines = new ArrayList<>();
        values.forEach((name, value) -> lines.add(name + "=" + value));
        Files.write(file, lines);
    }

    Fields put(String name, Object value) {
        values.put(name, value.toString());
        return this;
    }

    Fields putList(String name, Collection<?> elements) {
        return put(name, elements.stream().map(String::valueOf).collect(Collectors.joining(",")));
    }

    Optional<String> find(String name) {
        return Optional.ofNullable(values.get(name));
    }

    String get(String name) {
        return find(name).orElseThrow(() -> new IllegalStateException("No " + name + " among " + values.keySet()));
    }

    long getLong(String name) {
        return Long.parseLong(get(name));
    }

    List<String> getList(String name) {
        return List.of(get(name).split(","));
    }
}
