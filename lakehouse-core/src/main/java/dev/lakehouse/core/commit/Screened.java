package dev.lakehouse.core.commit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a table's expectations have found in the rows of a write.
 *
 * @param failed by the name of each expectation, how many rows broke it
 */
public record Screened(long checked, Map<String, Long> failed, List<Aside> asides) {
    public static final Screened NOTHING = new Screened(0, Map.of(), List.of());

    /** The entries of a snapshot's summary. */
    public static final String CHECKED = "lakehouse.checked-rows";

    public static final String FAILED_PREFIX = "lakehouse.failed-rows.";

    /** Rows for a quarantine table. */
    public record Aside(TableVersion table, NewFiles files) {
        Write write() {
            return Write.append(WriteOptions.PLAIN, files);
        }
    }

    static Map<String, String> summaryOf(Stream<Screened> all) {
        Map<String, Long> sums = new HashMap<>();
        all.filter(found -> found.checked > 0).forEach(found -> {
            sums.merge(CHECKED, found.checked, Long::sum);
            found.failed.forEach((name, rows) -> sums.merge(FAILED_PREFIX + name, rows, Long::sum));
        });
        return sums.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, sum -> sum.getValue().toString()));
    }

    public void delete() {
        asides.forEach(aside -> aside.files().delete());
    }
}
