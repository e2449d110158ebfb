package dev.lakehouse.core.rows;

import dev.lakehouse.Row;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.StructVector;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** A view of one row of a batch. Values are made when they are asked for. */
final class VectorRow implements Row {
    private static final int MAX_TEXT_LENGTH = 1000;

    private final Header header;
    private final StructVector batch;
    private final int row;

    VectorRow(Header header, StructVector batch, int row) {
        this.header = header;
        this.batch = batch;
        this.row = row;
    }

    @Override
    public Schema schema() {
        return header.schema();
    }

    @Override
    public @Nullable Object get(String column) {
        return get(header.names().require(column));
    }

    @Override
    public @Nullable Object get(int position) {
        return batch.field(position).get(row);
    }

    @Override
    public <T> @Nullable T get(String column, Class<T> type) {
        int position = header.names().require(column);
        return header.mappers().toValue(schema().columns().get(position), batch.field(position), row, type);
    }

    @Override
    public Map<String, @Nullable Object> toMap() {
        return batch.value(row);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VectorRow that && Objects.equals(comparable(toMap()), comparable(that.toMap()));
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(comparable(toMap()));
    }

    @Override
    public String toString() {
        return Display.text(toMap(), MAX_TEXT_LENGTH);
    }

    /** Replaces byte arrays, which are equal only to themselves. */
    private static @Nullable Object comparable(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> copy = new HashMap<>();
            map.forEach((key, inner) -> copy.put(comparable(key), comparable(inner)));
            return copy;
        } else if (value instanceof List<?> list) {
            return list.stream().map(VectorRow::comparable).toList();
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }
}
