package dev.lakehouse.benchmarks.iceberg;

import dev.lakehouse.benchmarks.data.Components;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Turns a dataset's rows into Iceberg's row objects, before timing starts. */
final class GenericRecords {
    private GenericRecords() {}

    static Record of(java.lang.Record row, Types.StructType struct) {
        @Nullable Object[] values = Components.of(row);
        Record record = GenericRecord.create(struct);
        for (int i = 0; i < values.length; i++) {
            record.set(i, convert(values[i], struct.fields().get(i).type()));
        }
        return record;
    }

    /** The datasets' maps hold only strings, so they pass as they are. */
    private static @Nullable Object convert(@Nullable Object value, Type type) {
        if (value instanceof java.lang.Record row) {
            return of(row, type.asStructType());
        } else if (value instanceof List<?> list) {
            return list.stream()
                    .map(element -> convert(element, type.asListType().elementType()))
                    .toList();
        } else if (value instanceof Instant moment) {
            return moment.atOffset(ZoneOffset.UTC);
        }
        return value;
    }
}
