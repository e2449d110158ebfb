package dev.lakehouse.arrow;

import java.nio.ByteBuffer;
import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.ArrowType.ArrowTypeID;

/** Where the bytes or the elements of some rows lie. Rows are counted from the first of those. */
record Ranges(IntToLongFunction start, IntToLongFunction length) {
    static Ranges of(ArrowColumn column, Span rows) {
        ArrowType stored = ArrowTypes.storage(column.field());
        if (stored instanceof ArrowType.FixedSizeList lists) {
            return new Ranges(row -> ((long) rows.from() + row) * lists.getListSize(), row -> lists.getListSize());
        }
        ArrowTypeID layout = stored.getTypeID();
        if (layout == ArrowTypeID.ListView || layout == ArrowTypeID.LargeListView) {
            return new Ranges(
                    numbers(column, ArrowColumn.OFFSETS, rows, layout),
                    numbers(column, ArrowColumn.SIZES, rows, layout));
        }
        IntToLongFunction start = numbers(column, ArrowColumn.OFFSETS, rows.bounds(), layout);
        return new Ranges(start, row -> start.applyAsLong(row + 1) - start.applyAsLong(row));
    }

    static boolean isLarge(ArrowTypeID layout) {
        return switch (layout) {
            case LargeUtf8, LargeBinary, LargeList, LargeListView -> true;
            default -> false;
        };
    }

    private static IntToLongFunction numbers(ArrowColumn column, int buffer, Span rows, ArrowTypeID layout) {
        boolean large = isLarge(layout);
        ByteBuffer numbers = rows.of(column, buffer, large ? Long.BYTES : Integer.BYTES);
        return row -> large ? numbers.getLong(row * Long.BYTES) : numbers.getInt(row * Integer.BYTES);
    }
}
