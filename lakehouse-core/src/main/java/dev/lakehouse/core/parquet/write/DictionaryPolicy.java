package dev.lakehouse.core.parquet.write;

import java.util.concurrent.atomic.AtomicInteger;

/** Decides, for one column of one write, when to try a dictionary. A try that fails costs about a page's worth of work. */
public final class DictionaryPolicy {
    /** A failure on fewer values says little about the next row group, which may belong to another partition. */
    private static final long TELLING_VALUES = 100_000;

    private static final int GROUPS_TO_SKIP = 15;

    private final boolean allowed;
    private final AtomicInteger skipping = new AtomicInteger();

    DictionaryPolicy(boolean allowed) {
        this.allowed = allowed;
    }

    boolean isWorthTrying() {
        return allowed && skipping.getAndUpdate(left -> Math.max(0, left - 1)) == 0;
    }

    void failed(long valueCount) {
        if (valueCount >= TELLING_VALUES) {
            skipping.set(GROUPS_TO_SKIP);
        }
    }
}
