package dev.lakehouse.benchmarks.data;

import java.util.stream.Stream;

/** The tables that cases work on. Each gives the same rows every time. */
public enum Dataset {
    LINEITEM,
    /** The first 100,000 rows of {@code lineitem}, which are written 100 at a time. */
    SMALL_FILES,
    NULLS,
    NESTED;

    /** Returns the class of the rows. */
    public Class<? extends Record> type() {
        return switch (this) {
            case LINEITEM, SMALL_FILES -> LineItem.class;
            case NULLS -> SparseRow.class;
            case NESTED -> NestedOrder.class;
        };
    }

    /** Generates the rows, lazily. */
    public Stream<? extends Record> rows() {
        return switch (this) {
            case LINEITEM -> LineItem.generate();
            case SMALL_FILES -> LineItem.generate().limit(100_000);
            case NULLS -> SparseRow.generate();
            case NESTED -> NestedOrder.generate();
        };
    }
}
