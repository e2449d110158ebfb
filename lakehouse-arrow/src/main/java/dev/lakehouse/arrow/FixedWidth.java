package dev.lakehouse.arrow;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.BytesBuilder;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Vector;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.apache.arrow.memory.util.Float16;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.iceberg.types.Type;

/** Copies some rows of an Arrow column whose values all have one width. */
final class FixedWidth {
    private static final long MILLIS_PER_DAY = 86_400_000;

    private final ArrowColumn column;
    private final ArrowType stored;
    private final Type type;
    private final Span rows;
    private final int width;

    FixedWidth(ArrowColumn column, Type type, Span rows) {
        this.column = column;
        this.stored = ArrowTypes.storage(column.field());
        this.type = type;
        this.rows = rows;
        this.width = ArrowTypes.bitWidth(stored) / Byte.SIZE;
    }

    Vector read() {
        if (!LongVector.holds(type)) {
            return bytes();
        }
        long[] values = type.typeId() == Type.TypeID.BOOLEAN ? bits() : integers();
        if (stored instanceof ArrowType.Int integer && !integer.getIsSigned()) {
            change(values, value -> value & ((1L << integer.getBitWidth()) - 1));
        } else if (type.typeId() == Type.TypeID.FLOAT) {
            change(
                    values,
                    bits -> Double.doubleToLongBits(
                            width == Short.BYTES ? Float16.toFloat((short) bits) : Float.intBitsToFloat((int) bits)));
        } else if (type.typeId() == Type.TypeID.DATE && width == Long.BYTES) {
            change(values, millis -> Math.toIntExact(Math.floorDiv(millis, MILLIS_PER_DAY)));
        } else if (stored instanceof ArrowType.Time time) {
            toMicros(values, time.getUnit());
        } else if (stored instanceof ArrowType.Timestamp time && time.getUnit() != TimeUnit.NANOSECOND) {
            toMicros(values, time.getUnit());
        }
        return new LongVector(type, rows.count(), rows.nulls(), values);
    }

    private long[] bits() {
        ByteBuffer bits = rows.bits(column, ArrowColumn.VALUES);
        long[] values = new long[rows.count()];
        Arrays.setAll(values, row -> Span.isSet(bits, rows.from() + row) ? 1 : 0);
        return values;
    }

    private long[] integers() {
        ByteBuffer data = rows.of(column, ArrowColumn.VALUES, width);
        long[] values = new long[rows.count()];
        switch (width) {
            case Byte.BYTES -> Arrays.setAll(values, data::get);
            case Short.BYTES -> Arrays.setAll(values, data.asShortBuffer()::get);
            case Integer.BYTES -> widen(data.asIntBuffer(), values);
            case Long.BYTES -> data.asLongBuffer().get(values);
            default -> narrow(data.asLongBuffer(), values);
        }
        return values;
    }

    private static void widen(IntBuffer ints, long[] values) {
        for (int row = 0; row < values.length; row++) {
            values[row] = ints.get(row);
        }
    }

    private void narrow(LongBuffer words, long[] values) {
        int each = width / Long.BYTES;
        long excess = 0;
        for (int row = 0; row < values.length; row++) {
            long low = words.get(row * each);
            values[row] = low;
            excess |= words.get(row * each + 1) ^ (low >> (Long.SIZE - 1));
        }
        if (excess != 0 || each > 2) {
            checkHeldIn(1, words);
        }
    }

    /** Checks that each decimal has only its sign above its lowest words. */
    private void checkHeldIn(int used, LongBuffer words) {
        int each = width / Long.BYTES;
        for (int row = 0; row < rows.count(); row++) {
            for (int word = used; word < each; word++) {
                if (!rows.isNull(row)
                        && words.get(row * each + word) != words.get(row * each + used - 1) >> (Long.SIZE - 1)) {
                    throw misfit();
                }
            }
        }
    }

    private void toMicros(long[] values, TimeUnit unit) {
        switch (unit) {
            case SECOND -> change(values, value -> Math.multiplyExact(value, 1_000_000));
            case MILLISECOND -> change(values, value -> Math.multiplyExact(value, 1000));
            case NANOSECOND -> change(values, value -> Math.floorDiv(value, 1000));
            case MICROSECOND -> {}
        }
    }

    private void change(long[] values, LongUnaryOperator change) {
        try {
            Arrays.setAll(values, row -> rows.isNull(row) ? 0 : change.applyAsLong(values[row]));
        } catch (ArithmeticException tooLarge) {
            throw misfit();
        }
    }

    private InvalidInputException misfit() {
        return new InvalidInputException(
                "Column " + Display.brief(column.field().getName()) + " has a value that does not fit " + type + ".");
    }

    private Vector bytes() {
        ByteBuffer data = rows.of(column, ArrowColumn.VALUES, width);
        boolean decimal = type.typeId() == Type.TypeID.DECIMAL;
        if (decimal) {
            checkHeldIn(2, data.asLongBuffer());
        }
        BytesBuilder values = new BytesBuilder(type);
        byte[] value = new byte[width];
        for (int row = 0; row < rows.count(); row++) {
            if (rows.isNull(row)) {
                values.addNull();
            } else if (decimal) {
                // An unsigned long has no second word.
                values.writeBigEndian(
                        (width == Long.BYTES ? 0 : data.getLong(row * width + Long.BYTES)) ^ Long.MIN_VALUE);
                values.writeBigEndian(data.getLong(row * width));
                values.endValue();
            } else {
                data.get(row * width, value);
                values.add(value);
            }
        }
        return values.build();
    }
}
