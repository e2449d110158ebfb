package dev.lakehouse.benchmarks.trial;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What came of a {@link Job}.
 *
 * @param seconds the time of each repetition
 * @param rows the rows that those repetitions read or wrote, in all
 * @param checksum the text of the checksum, which was taken afterwards
 * @param written the table that the last repetition wrote
 */
public record Result(
        List<Double> seconds,
        long rows,
        String checksum,
        Optional<StoredTable> written,
        Optional<HeapUse> heap,
        OptionalDouble p99) {

    /** Tells whether the job in a folder ran to its end. */
    public static boolean isIn(Path folder) {
        return Files.exists(file(folder));
    }

    /** Reads the result that was saved in a job's folder. */
    public static Result in(Path folder) throws IOException {
        Fields fields = Fields.read(file(folder));
        return new Result(
                fields.getList("seconds").stream().map(Double::valueOf).toList(),
                fields.getLong("rows"),
                fields.get("checksum"),
                StoredTable.in(fields, "table"),
                HeapUse.in(fields),
                fields.find("p99").stream().mapToDouble(Double::parseDouble).findFirst());
    }

    /** Returns the median time, in seconds. */
    public double median() {
        List<Double> sorted = seconds.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** Returns what all contestants must agree on. */
    public String answer() {
        return rows + " rows timed; checked " + checksum;
    }

    void save(Path folder) throws IOException {
        Fields fields =
                new Fields().putList("seconds", seconds).put("rows", rows).put("checksum", checksum);
        written.ifPresent(table -> table.addTo(fields, "table"));
        heap.ifPresent(use -> use.addTo(fields));
        p99.ifPresent(latency -> fields.put("p99", latency));
        fields.write(file(folder));
    }

    private static Path file(Path folder) {
        return folder.resolve("result");
    }
}
