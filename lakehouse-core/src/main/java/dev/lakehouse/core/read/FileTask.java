package dev.lakehouse.core.read;

import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.filter.Condition;
import java.util.Map;

/**
 * A data file that a scan has to read.
 *
 * @param sequence orders files by when their rows were committed
 * @param constants by field id, the columns whose one value the file's partition gives
 * @param residual what is left of the filter, given the file's partition and bounds
 */
record FileTask(
        String location,
        long length,
        long rowCount,
        long sequence,
        Map<Integer, Vector> constants,
        Condition residual) {}
