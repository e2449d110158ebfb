package dev.lakehouse.benchmarks;

/**
 * What a case must reach.
 *
 * @param speedup the least ratio of the best peer's time to ours
 * @param bytesRatio the greatest ratio of the bytes that we write to Iceberg Java's
 */
record Goal(double speedup, double bytesRatio) {
    static final Goal NONE = times(0);

    static Goal times(double speedup) {
        return new Goal(speedup, Double.POSITIVE_INFINITY);
    }

    Goal bytesAtMost(double ratio) {
        return new Goal(speedup, ratio);
    }

    boolean limitsBytes() {
        return Double.isFinite(bytesRatio);
    }
}
