package dev.lakehouse.core.parquet.write;

import dev.lakehouse.core.column.Vector;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** What Iceberg records about a float or double column, and Parquet's statistics cannot say once there is a NaN. */
final class FloatMetrics {
    private long entries;
    private long nulls;
    private long nans;
    private double least = Double.POSITIVE_INFINITY;
    private double greatest = Double.NEGATIVE_INFINITY;

    void add(int pageEntries, int pageNulls, int pageNaNs, Vector extremes) {
        entries += pageEntries;
        nulls += pageNulls;
        nans += pageNaNs;
        if (extremes.size() > 0) {
            widen(extremes.getDouble(0), extremes.getDouble(1));
        }
    }

    void add(FloatMetrics other) {
        entries += other.entries;
        nulls += other.nulls;
        nans += other.nans;
        widen(other.least, other.greatest);
    }

    private void widen(double low, double high) {
        least = Math.min(least, low);
        greatest = Math.max(greatest, high);
    }

    FieldMetrics<?> toIceberg(NestedField field) {
        if (entries == nulls + nans) {
            return new FieldMetrics<>(field.fieldId(), entries, nulls, nans);
        }
        return field.type().typeId() == Type.TypeID.FLOAT
                ? new FieldMetrics<>(
                        field.fieldId(), entries, nulls, nans, (float) least, (float) greatest, field.type())
                : new FieldMetrics<>(field.fieldId(), entries, nulls, nans, least, greatest, field.type());
    }
}
