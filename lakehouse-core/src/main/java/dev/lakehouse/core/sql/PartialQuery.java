package dev.lakehouse.core.sql;

import dev.lakehouse.Rows;
import java.util.Map;

/** A query of one version of one table, which can be run on a part of that table's rows to give a part of its own. */
public interface PartialQuery {
    /** Tells whether any rows of the table are such a part. */
    boolean isRowByRow();

    /**
     * Returns columns of the table, each with the name under which the query passes it on. Rows that differ in any of them have no
     * effect on one another.
     */
    Map<String, String> keys();

    Rows ofAll();

    /** {@code part} has the table's columns. */
    Rows of(Rows part);
}
