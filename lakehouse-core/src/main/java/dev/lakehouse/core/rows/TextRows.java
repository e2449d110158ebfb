package dev.lakehouse.core.rows;

import dev.lakehouse.core.column.Json;
import dev.lakehouse.core.column.StructVector;

/** Spells rows as the lines of a text file. Any thread may use it. */
interface TextRows {
    static TextRows jsonLines() {
        return (text, batch, row) -> text.append(Json.of(batch.get(row))).append('\n');
    }

    static TextRows jsonArray() {
        return new TextRows() {
            @Override
            public String header() {
                return "[";
            }

            @Override
            public String separator() {
                return ",";
            }

            @Override
            public void append(StringBuilder text, StructVector batch, int row) {
                text.append('\n').append(Json.of(batch.get(row)));
            }

            @Override
            public String footer() {
                return "\n]\n";
            }
        };
    }

    /** Returns what stands between two rows. */
    default String separator() {
        return "";
    }

    default String footer() {
        return "";
    }

    default String header() {
        return "";
    }

    void append(StringBuilder text, StructVector batch, int row);
}
