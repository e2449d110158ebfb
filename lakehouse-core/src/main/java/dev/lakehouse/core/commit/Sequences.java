package dev.lakehouse.core.commit;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The sequence numbers that one writer has committed, as runs: {@code 1-4,6}. Beyond a limit the oldest runs are forgotten,
 * and {@code ?9,12} says that nothing is known up to 9.
 */
final class Sequences {
    static final int MAX_RUNS = 1000;

    /** From the first of each run to its last. */
    private final NavigableMap<Long, Long> runs = new TreeMap<>();

    private long forgottenUpTo = -1;

    Sequences(String text) {
        for (String run : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            if (run.startsWith("?")) {
                forgottenUpTo = Long.parseLong(run.substring(1));
            } else {
                String[] ends = run.split("-", 2);
                runs.put(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]));
            }
        }
    }

    boolean isForgotten(long sequence) {
        return sequence <= forgottenUpTo;
    }

    boolean contains(long sequence) {
        Map.Entry<Long, Long> run = runs.floorEntry(sequence);
        return run != null && sequence <= run.getValue();
    }

    OptionalLong last() {
        return runs.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(runs.lastEntry().getValue());
    }

    /** Adds a number that is not there yet. */
    void add(long sequence) {
        long first = contains(sequence - 1) ? runs.floorKey(sequence) : sequence;
        runs.put(first, Objects.requireNonNullElse(runs.remove(sequence + 1), sequence));
        if (runs.size() > MAX_RUNS) {
            forgottenUpTo = runs.pollFirstEntry().getValue();
        }
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        if (forgottenUpTo >= 0) {
            text.add("?" + forgottenUpTo);
        }
        runs.forEach((first, last) -> text.add(first.equals(last) ? first.toString() : first + "-" + last));
        return text.toString();
    }
}
