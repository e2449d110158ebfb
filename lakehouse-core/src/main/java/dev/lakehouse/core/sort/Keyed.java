package dev.lakehouse.core.sort;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.StructVector;

/** A batch with a sort key for each row. */
public record Keyed(BytesVector keys, StructVector rows) {
    int size() {
        return rows.size();
    }

    long byteSize() {
        return keys.byteSize() + rows.byteSize();
    }
}
