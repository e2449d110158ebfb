package dev.lakehouse.core.parquet.read;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Capacity;
import dev.lakehouse.core.column.Dictionary;
import dev.lakehouse.core.column.DictionaryVector;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.parquet.codec.ByteSource;
import dev.lakehouse.core.parquet.codec.DamagedDataException;
import dev.lakehouse.core.parquet.codec.DeltaPacking;
import dev.lakehouse.core.parquet.codec.PlainEncoding;
import dev.lakehouse.core.parquet.codec.RleHybrid;
import dev.lakehouse.core.parquet.codec.Workbench;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Decodes the values of one page, which leave out its nulls, in any of the format's encodings. */
final class ValueDecoder {
    private ValueDecoder() {}

    static Vector decode(Encoding encoding, ByteSource source, int count, ColumnPlan.Leaf leaf, Workbench bench) {
        PrimitiveType stored = leaf.stored();
        Vector values = switch (encoding) {
            case PLAIN -> PlainEncoding.decode(source, stored, leaf.type(), count);
            case RLE -> booleans(source, count, leaf.type(), bench);
            case DELTA_BINARY_PACKED -> deltas(source, count, leaf);
            case DELTA_LENGTH_BYTE_ARRAY -> lengthsThenBytes(source, count, leaf.type(), bench);
            case DELTA_BYTE_ARRAY -> prefixesThenSuffixes(source, count, leaf.type(), bench);
            case BYTE_STREAM_SPLIT ->
                PlainEncoding.decode(
                        interleave(source, count, PlainEncoding.width(stored)), stored, leaf.type(), count);
            default -> throw new DamagedDataException("a page has values in the encoding " + encoding);
        };
        return leaf.conversion().apply(values);
    }

    static Vector decodeIds(ByteSource source, int count, Dictionary dictionary) {
        int[] ids = new int[count];
        RleHybrid.decode(source, source.readByte(), ids, count);
        int last = dictionary.entries().size() - 1;
        int outside = 0;
        for (int id : ids) {
            outside |= id | (last - id);
        }
        if (outside < 0) {
            throw new DamagedDataException("a page refers to an entry that its dictionary lacks");
        }
        return new DictionaryVector(count, null, ids, dictionary);
    }

    private static Vector booleans(ByteSource source, int count, Type type, Workbench bench) {
        int[] bits = bench.ints(count);
        RleHybrid.decode(source.split(source.readInt()), 1, bits, count);
        return LongVector.of(type, Arrays.stream(bits, 0, count).asLongStream().toArray());
    }

    private static Vector deltas(ByteSource source, int count, ColumnPlan.Leaf leaf) {
        long[] values = new long[count];
        DeltaPacking.decode(source, values, count);
        if (leaf.stored().getPrimitiveTypeName() == PrimitiveTypeName.INT32) {
            for (int i = 0; i < count; i++) {
                values[i] = (int) values[i];
            }
        }
        return LongVector.of(leaf.type(), values);
    }

    /** The result points into the page. */
    private static BytesVector lengthsThenBytes(ByteSource source, int count, Type type, Workbench bench) {
        long[] lengths = bench.longs(count);
        DeltaPacking.decode(source, lengths, count);
        int[] offsets = new int[count + 1];
        offsets[0] = source.skip(0);
        long end = offsets[0];
        for (int i = 0; i < count; i++) {
            end += lengths[i] & 0xffff_ffffL;
            offsets[i + 1] = (int) end;
        }
        source.skip(end - offsets[0]);
        return new BytesVector(type, count, null, offsets, source.data());
    }

    private static Vector prefixesThenSuffixes(ByteSource source, int count, Type type, Workbench bench) {
        long[] prefixes = new long[count];
        DeltaPacking.decode(source, prefixes, count);
        int[] suffixes = lengthsThenBytes(source, count, type, bench).offsets();
        int[] offsets = new int[count + 1];
        for (int i = 0; i < count; i++) {
            int prefix = (int) prefixes[i];
            if (prefix < 0 || prefix > (i == 0 ? 0 : offsets[i] - offsets[i - 1])) {
                throw new DamagedDataException("a value shares more bytes with the one before than that has");
            }
            offsets[i + 1] = Capacity.exactly((long) offsets[i] + prefix + suffixes[i + 1] - suffixes[i]);
        }
        byte[] data = new byte[offsets[count]];
        for (int i = 0; i < count; i++) {
            int prefix = (int) prefixes[i];
            System.arraycopy(data, offsets[Math.max(0, i - 1)], data, offsets[i], prefix);
            System.arraycopy(source.data(), suffixes[i], data, offsets[i] + prefix, suffixes[i + 1] - suffixes[i]);
        }
        return new BytesVector(type, count, null, offsets, data);
    }

    private static ByteSource interleave(ByteSource source, int count, int width) {
        int start = source.skip((long) count * width);
        byte[] plain = new byte[count * width];
        for (int stream = 0; stream < width; stream++) {
            for (int i = 0; i < count; i++) {
                plain[i * width + stream] = source.data()[start + stream * count + i];
            }
        }
        return new ByteSource(plain, 0, plain.length);
    }
}
