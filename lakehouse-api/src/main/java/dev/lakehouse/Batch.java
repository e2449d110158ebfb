package dev.lakehouse;

import org.apache.iceberg.Schema;

/** Some consecutive rows, as columns. It is immutable and may be kept. */
public interface Batch {
    /** Returns the columns' names and types. */
    Schema schema();

    /** Returns the number of rows, which is at least one. */
    int rowCount();

    /** Returns a column by name. */
    Column column(String name);

    /** Returns the column at a position, counted from 0. */
    Column column(int position);
}
