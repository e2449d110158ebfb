package dev.lakehouse.benchmarks.trial;

import java.nio.file.Path;
import java.util.Optional;

/**
 * A table that a contestant wrote.
 *
 * @param folder the folder of the job that wrote it
 * @param location its {@code metadata.json}, or a bare Parquet file
 * @param bytes the size of its data files
 */
public record StoredTable(Path folder, String location, long bytes) {
    static Optional<StoredTable> in(Fields fields) {
        return fields.find("tableLocation")
                .map(location ->
                        new StoredTable(Path.of(fields.get("tableFolder")), location, fields.getLong("tableBytes")));
    }

    void addTo(Fields fields) {
        fields.put("tableFolder", folder).put("tableLocation", location).put("tableBytes", bytes);
    }
}
