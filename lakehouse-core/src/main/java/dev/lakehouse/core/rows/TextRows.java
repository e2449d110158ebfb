package dev.lakehouse.core.rows;

import dev.lakehouse.core.column.Json;
import dev.lakehouse.core.column.StructVector;

/** Spells rows as the lines of a text file. Any thread may use it. */
interface TextRows {
    static TextRows jsonLines() {
        return (text, batch, row) -> text.append(Json.of(batch.get(row))).append('\n');
    }

    default String header() {
        return "";
    }

    void append(StringBuilder text, StructVector batch, int row);
}
