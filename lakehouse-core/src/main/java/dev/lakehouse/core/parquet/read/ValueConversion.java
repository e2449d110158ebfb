package dev.lakehouse.core.parquet.read;

import dev.lakehouse.core.column.BytesBuilder;
import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Capacity;
import dev.lakehouse.core.column.Decimals;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Times;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.parquet.codec.DamagedDataException;
import dev.lakehouse.core.parquet.codec.LittleEndian;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Turns values as a file stores them into values of the type that the reader wants. Every conversion keeps their order. */
final class ValueConversion {
    /** The values are stored as the wanted type holds them. */
    static final UnaryOperator<Vector> NONE = UnaryOperator.identity();

    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private ValueConversion() {}

    /** Returns null if the stored values cannot be read as that type. */
    static @Nullable UnaryOperator<Vector> between(PrimitiveType stored, Type wanted) {
        Type natural = FileSchema.primitive(stored);
        PrimitiveTypeName physical = stored.getPrimitiveTypeName();
        Type.TypeID from = natural.typeId();
        return switch (wanted.typeId()) {
            case BOOLEAN, INTEGER -> from == wanted.typeId() ? NONE : null;
            case DATE -> from == Type.TypeID.DATE || from == Type.TypeID.INTEGER ? NONE : null;
            case LONG ->
                FileSchema.isUnsigned(stored, Integer.SIZE)
                        ? mapLongs(value -> value & 0xffff_ffffL)
                        : from == Type.TypeID.INTEGER || from == Type.TypeID.LONG ? NONE : null;
            case FLOAT, DOUBLE ->
                from != Type.TypeID.FLOAT && from != wanted.typeId()
                        ? null
                        : physical == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                                ? readBytes(ValueConversion::halfFloat)
                                : NONE;
            case DECIMAL ->
                natural instanceof DecimalType decimal ? decimal(stored, decimal, (DecimalType) wanted) : null;
            case TIME, TIMESTAMP, TIMESTAMP_NANO -> time(stored, from, wanted);
            case STRING, BINARY ->
                from == Type.TypeID.STRING || from == Type.TypeID.BINARY || from == Type.TypeID.FIXED ? NONE : null;
            case UUID, FIXED ->
                physical == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                                && stored.getTypeLength()
                                        == (wanted instanceof Types.FixedType fixed ? fixed.length() : 2 * Long.BYTES)
                        ? NONE
                        : null;
            default -> null;
        };
    }

    private static @Nullable UnaryOperator<Vector> time(PrimitiveType stored, Type.TypeID from, Type wanted) {
        long unit = Times.unitsPerSecond(wanted);
        LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
        if (from == Type.TypeID.LONG) {
            return NONE;
        } else if (wanted.typeId() == Type.TypeID.TIME) {
            return annotation instanceof TimeLogicalTypeAnnotation time ? rescale(time.getUnit(), unit) : null;
        } else if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
            return rescale(timestamp.getUnit(), unit);
        } else if (stored.getPrimitiveTypeName() == PrimitiveTypeName.INT96) {
            return readBytes((data, at, length) ->
                    (LittleEndian.getInt(data, at + Long.BYTES) - JULIAN_DAY_OF_EPOCH) * SECONDS_PER_DAY * unit
                            + Math.floorDiv(LittleEndian.getLong(data, at), NANOS_PER_SECOND / unit));
        }
        return from == Type.TypeID.DATE ? mapLongs(days -> Math.multiplyExact(days, SECONDS_PER_DAY * unit)) : null;
    }

    private static UnaryOperator<Vector> rescale(LogicalTypeAnnotation.TimeUnit storedUnit, long wanted) {
        long stored = switch (storedUnit) {
            case MILLIS -> 1_000;
            case MICROS -> 1_000_000;
            case NANOS -> NANOS_PER_SECOND;
        };
        if (stored == wanted) {
            return NONE;
        }
        return mapLongs(
                stored < wanted
                        ? value -> Math.multiplyExact(value, wanted / stored)
                        : value -> Math.floorDiv(value, stored / wanted));
    }

    private static @Nullable UnaryOperator<Vector> decimal(PrimitiveType stored, DecimalType from, DecimalType wanted) {
        boolean storedAsBytes = stored.getPrimitiveTypeName().javaType == Binary.class;
        if (from.scale() != wanted.scale() || from.precision() > wanted.precision()) {
            return null;
        } else if (!Decimals.isWide(wanted)) {
            return storedAsBytes ? readBytes(ValueConversion::twosComplement) : NONE;
        } else if (storedAsBytes) {
            return values -> widen((BytesVector) values);
        }
        boolean unsigned = FileSchema.isUnsigned(stored, Long.SIZE);
        return values -> {
            BytesBuilder wide = new BytesBuilder(wanted);
            for (int i = 0; i < values.size(); i++) {
                long value = ((LongVector) values).values()[i];
                wide.writeBigEndian((unsigned ? 0 : value >> 63) ^ Long.MIN_VALUE);
                wide.writeBigEndian(value);
                wide.endValue();
            }
            return wide.build();
        };
    }

    private static Vector widen(BytesVector values) {
        byte[] data = new byte[Capacity.exactly((long) values.size() * Decimals.WIDE_BYTES)];
        int[] offsets = new int[values.size() + 1];
        for (int i = 0; i < values.size(); i++) {
            checkDecimalFits(values.data(), values.offsets()[i], values.offsets()[i + 1], Decimals.WIDE_BYTES);
            Decimals.widen(values.data(), values.offsets()[i], values.offsets()[i + 1], data, offsets[i]);
            offsets[i + 1] = offsets[i] + Decimals.WIDE_BYTES;
        }
        return new BytesVector(values.type(), values.size(), null, offsets, data);
    }

    private static long twosComplement(byte[] data, int at, int length) {
        checkDecimalFits(data, at, at + length, Long.BYTES);
        long value = length == 0 ? 0 : data[at];
        for (int i = 1; i < length; i++) {
            value = value << Byte.SIZE | (data[at + i] & 0xff);
        }
        return value;
    }

    /** The bytes in front of the last {@code kept} may only repeat the sign. */
    private static void checkDecimalFits(byte[] data, int from, int to, int kept) {
        for (int at = from; at < to - kept; at++) {
            if (data[at] != data[to - kept] >> 7) {
                throw new DamagedDataException("a decimal has more digits than its column's precision");
            }
        }
    }

    private static long halfFloat(byte[] data, int at, int length) {
        int bits = (data[at] & 0xff) | (data[at + length - 1] & 0xff) << Byte.SIZE;
        int exponent = (bits >> 10) & 0x1f;
        int fraction = bits & 0x3ff;
        double magnitude = exponent == 0x1f
                ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
                : Math.scalb((double) (exponent == 0 ? fraction : fraction | 0x400), Math.max(exponent, 1) - 25);
        return Double.doubleToLongBits(bits >= 0x8000 ? -magnitude : magnitude);
    }

    private static UnaryOperator<Vector> mapLongs(LongUnaryOperator convert) {
        return values -> LongVector.of(
                values.type(),
                Arrays.stream(((LongVector) values).values(), 0, values.size())
                        .map(convert)
                        .toArray());
    }

    private static UnaryOperator<Vector> readBytes(BytesToLong convert) {
        return values -> {
            byte[] data = ((BytesVector) values).data();
            int[] offsets = ((BytesVector) values).offsets();
            long[] longs = new long[values.size()];
            Arrays.setAll(longs, i -> convert.apply(data, offsets[i], offsets[i + 1] - offsets[i]));
            return LongVector.of(values.type(), longs);
        };
    }

    private interface BytesToLong {
        long apply(byte[] data, int at, int length);
    }
}
