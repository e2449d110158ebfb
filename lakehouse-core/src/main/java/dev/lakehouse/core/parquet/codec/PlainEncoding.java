package dev.lakehouse.core.parquet.codec;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Decimals;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** PLAIN: values one after another. It is also the form of dictionaries, of statistics and of what bloom filters hash. */
public final class PlainEncoding {
    private static final int INT96_BYTES = 12;

    private PlainEncoding() {}

    /** Returns the bytes that each value takes, for any type but BOOLEAN and BINARY. */
    public static int width(PrimitiveType stored) {
        return switch (stored.getPrimitiveTypeName()) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> INT96_BYTES;
            case FIXED_LEN_BYTE_ARRAY -> stored.getTypeLength();
            case BOOLEAN, BINARY ->
                throw new DamagedDataException(
                        "values of type " + stored.getPrimitiveTypeName() + " have a fixed-width encoding");
        };
    }

    /** Decodes values as they are stored, and labels them with {@code type}. */
    public static Vector decode(ByteSource source, PrimitiveType stored, Type type, int count) {
        return switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> decodeBooleans(source, type, count);
            case INT32, FLOAT ->
                decodeNarrow(source, stored.getPrimitiveTypeName() == PrimitiveTypeName.FLOAT, type, count);
            case INT64, DOUBLE -> {
                ByteBuffer bytes = source.readBuffer((long) count * Long.BYTES);
                long[] values = new long[count];
                bytes.asLongBuffer().get(values);
                yield LongVector.of(type, values);
            }
            case INT96, FIXED_LEN_BYTE_ARRAY -> decodeFixed(source, width(stored), type, count);
            case BINARY -> decodeBinary(source, type, count);
        };
    }

    private static Vector decodeBooleans(ByteSource source, Type type, int count) {
        int start = source.skip(BitPacking.byteCount(count, 1));
        byte[] data = source.data();
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
            values[i] = (data[start + (i >>> 3)] >> (i & 7)) & 1;
        }
        return LongVector.of(type, values);
    }

    private static Vector decodeNarrow(ByteSource source, boolean floating, Type type, int count) {
        int start = source.skip((long) count * Integer.BYTES);
        byte[] data = source.data();
        long[] values = new long[count];
        for (int i = 0; i < count; i++) {
            int bits = LittleEndian.getInt(data, start + i * Integer.BYTES);
            values[i] = floating ? Double.doubleToRawLongBits(Float.intBitsToFloat(bits)) : bits;
        }
        return LongVector.of(type, values);
    }

    private static Vector decodeFixed(ByteSource source, int width, Type type, int count) {
        int start = source.skip((long) count * width);
        int[] offsets = new int[count + 1];
        Arrays.setAll(offsets, i -> i * width);
        return new BytesVector(
                type, count, null, offsets, Arrays.copyOfRange(source.data(), start, start + count * width));
    }

    private static Vector decodeBinary(ByteSource source, Type type, int count) {
        long room = source.remaining() - (long) count * Integer.BYTES;
        if (room < 0) {
            throw new DamagedDataException("a page ends before its values do");
        }
        byte[] data = new byte[(int) room];
        int[] offsets = new int[count + 1];
        for (int i = 0; i < count; i++) {
            int length = source.readInt();
            System.arraycopy(source.data(), source.skip(length), data, offsets[i], length);
            offsets[i + 1] = offsets[i] + length;
        }
        return new BytesVector(type, count, null, offsets, data);
    }

    /** Encodes a flat vector that has no nulls, in the form that Iceberg prescribes for its type. */
    public static void encode(Vector values, PrimitiveType stored, ByteSink sink) {
        if (values instanceof BytesVector bytes) {
            encodeBytes(bytes, stored, sink);
            return;
        }
        long[] longs = ((LongVector) values).values();
        int count = values.size();
        if (stored.getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN) {
            int[] bits = new int[count];
            Arrays.setAll(bits, i -> (int) longs[i]);
            BitPacking.pack(bits, 0, count, 1, sink);
            return;
        }
        int width = width(stored);
        int start = sink.extend((long) count * width);
        byte[] data = sink.data();
        boolean narrowsFloat = stored.getPrimitiveTypeName() == PrimitiveTypeName.FLOAT;
        for (int i = 0; i < count; i++) {
            LittleEndian.setLong(
                    data,
                    start + i * width,
                    narrowsFloat ? Float.floatToRawIntBits((float) Double.longBitsToDouble(longs[i])) : longs[i]);
        }
    }

    private static void encodeBytes(BytesVector values, PrimitiveType stored, ByteSink sink) {
        int[] offsets = values.offsets();
        if (stored.getPrimitiveTypeName() == PrimitiveTypeName.BINARY) {
            for (int i = 0; i < values.size(); i++) {
                sink.writeLowBytes(offsets[i + 1] - offsets[i], Integer.BYTES);
                sink.write(values.data(), offsets[i], offsets[i + 1]);
            }
        } else if (values.type() instanceof DecimalType) {
            for (int i = 0; i < values.size(); i++) {
                int at = sink.extend(stored.getTypeLength());
                Decimals.narrow(values.data(), offsets[i], sink.data(), at, stored.getTypeLength());
            }
        } else {
            sink.write(values.data(), offsets[0], offsets[values.size()]);
        }
    }

    /** Encodes one value of a flat vector without a length in front. */
    public static byte[] encodeOne(Vector values, int row, PrimitiveType stored) {
        if (stored.getPrimitiveTypeName() == PrimitiveTypeName.BINARY) {
            return ((BytesVector) values).bytesAt(row);
        }
        ByteSink sink = new ByteSink();
        encode(values.slice(row, row + 1), stored, sink);
        return Arrays.copyOf(sink.data(), sink.size());
    }

    /** Undoes {@link #encodeOne}. Bytes may have been cut short, as statistics often are. */
    public static Vector decodeOne(byte[] value, PrimitiveType stored, Type type) {
        return stored.getPrimitiveTypeName().javaType == Binary.class
                ? BytesVector.of(type, value)
                : decode(new ByteSource(value, 0, value.length), stored, type, 1);
    }
}
