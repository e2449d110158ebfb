package dev.lakehouse.benchmarks.trial;

import java.util.Optional;

/**
 * The heap that a JVM contestant held, in bytes.
 *
 * @param before what was live before the first repetition, which for a write is mostly its input
 * @param peak the most that any collection left behind. A young collection leaves old garbage, so it is an upper bound.
 */
public record HeapUse(long before, long peak) {
    static Optional<HeapUse> in(Fields fields) {
        return fields.find("heapPeak").map(peak -> new HeapUse(fields.getLong("heapBefore"), Long.parseLong(peak)));
    }

    void addTo(Fields fields) {
        fields.put("heapBefore", before).put("heapPeak", peak);
    }
}
