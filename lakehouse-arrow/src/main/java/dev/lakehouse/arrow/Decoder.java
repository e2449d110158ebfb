package dev.lakehouse.arrow;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.core.column.BytesBuilder;
import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.ListVector;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.mapping.Mappers;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/** Copies the vectors of one Arrow batch, in any of their layouts. Whatever lies beneath a null is left behind. */
final class Decoder {
    private final DictionaryProvider dictionaries;
    private final Mappers mappers;
    private final IdentityHashMap<FieldVector, Vector> entries = new IdentityHashMap<>();

    Decoder(DictionaryProvider dictionaries, Mappers mappers) {
        this.dictionaries = dictionaries;
        this.mappers = mappers;
    }

    StructVector struct(List<FieldVector> fields, StructType type, Span rows) {
        Vector[] vectors = new Vector[fields.size()];
        Arrays.setAll(vectors, i -> read(fields.get(i), type.fields().get(i).type(), rows));
        return new StructVector(type, rows.count(), rows.nulls(), vectors);
    }

    private Vector read(FieldVector given, Type type, Span above) {
        FieldVector vector =
                given instanceof ExtensionTypeVector<?> extension ? extension.getUnderlyingVector() : given;
        if (above.count() == 0 || type.typeId() == Type.TypeID.UNKNOWN) {
            return Vector.ofNulls(type, above.count());
        } else if (vector instanceof RunEndEncodedVector runs) {
            return lookUp(runs.getValuesVector(), type, above, runs::getPhysicalIndex);
        }
        Span rows = above.within(vector.getValidityBuffer());
        Field field = vector.getField();
        if (field.getDictionary() != null) {
            return lookUp(
                    dictionaries.lookup(field.getDictionary().getId()).getVector(),
                    type,
                    rows,
                    row -> Math.toIntExact(((BaseIntVector) vector).getValueAsLong(row)));
        }
        return switch (type.typeId()) {
            case STRUCT -> struct(vector.getChildrenFromFields(), type.asStructType(), rows);
            case VARIANT -> variants(vector, rows);
            case LIST, MAP -> lists(vector, type, rows);
            case STRING, BINARY -> strings(vector, type, rows);
            default -> new FixedWidth(vector, type, rows).read();
        };
    }

    private Vector lookUp(FieldVector values, Type type, Span rows, IntUnaryOperator positionOfRow) {
        int count = values.getValueCount();
        Vector known = entries.get(values);
        if (known == null) {
            known = Vector.concat(List.of(read(values, type, new Span(0, count, null)), Vector.ofNulls(type, 1)));
            entries.put(values, known);
        }
        int[] positions = new int[rows.count()];
        Arrays.setAll(
                positions,
                row -> rows.isNull(row)
                        ? count
                        : Objects.checkIndex(positionOfRow.applyAsInt(rows.from() + row), count));
        return known.take(positions, positions.length);
    }

    private Vector variants(FieldVector vector, Span rows) {
        Map<String, Vector> halves = vector.getChildrenFromFields().stream()
                .collect(Collectors.toMap(FieldVector::getName, half -> read(half, Types.BinaryType.get(), rows)));
        BiFunction<String, Integer, ByteBuffer> half = (name, row) -> ByteBuffer.wrap(
                        (byte[]) requireNonNull(requireNonNull(halves.get(name)).get(row), name))
                .order(ByteOrder.LITTLE_ENDIAN);
        return Failures.translating(
                "read the variants of column " + Display.brief(vector.getName()),
                () -> mappers.toVector(
                        NestedField.optional(0, vector.getName(), Types.VariantType.get()),
                        IntStream.range(0, rows.count())
                                .<@Nullable Object>mapToObj(row -> rows.isNull(row)
                                        ? null
                                        : VariantValue.from(
                                                VariantMetadata.from(half.apply("metadata", row)),
                                                half.apply("value", row)))
                                .toList()));
    }

    /** Where the bytes or the elements of each row lie. */
    private record Ranges(IntToLongFunction start, IntToLongFunction length) {
        static Ranges of(FieldVector vector) {
            if (vector instanceof FixedSizeListVector lists) {
                return new Ranges(row -> (long) row * lists.getListSize(), row -> lists.getListSize());
            }
            ArrowType.ArrowTypeID layout = vector.getField().getType().getTypeID();
            boolean large = switch (layout) {
                case LargeUtf8, LargeBinary, LargeList, LargeListView -> true;
                default -> false;
            };
            IntFunction<IntToLongFunction> numbers = position -> {
                ArrowBuf buffer = vector.getFieldBuffers().get(position);
                return row ->
                        large ? buffer.getLong((long) row * Long.BYTES) : buffer.getInt((long) row * Integer.BYTES);
            };
            IntToLongFunction start = numbers.apply(1);
            return new Ranges(
                    start,
                    layout == ArrowType.ArrowTypeID.ListView || layout == ArrowType.ArrowTypeID.LargeListView
                            ? numbers.apply(2)
                            : row -> start.applyAsLong(row + 1) - start.applyAsLong(row));
        }
    }

    private Vector lists(FieldVector vector, Type type, Span rows) {
        Ranges ranges = Ranges.of(vector);
        int[] ends = new int[rows.count() + 1];
        IntStream.Builder wanted = IntStream.builder();
        FieldVector child = vector.getChildrenFromFields().get(0);
        for (int row = 0; row < rows.count(); row++) {
            int length = rows.isNull(row) ? 0 : Math.toIntExact(ranges.length().applyAsLong(rows.from() + row));
            if (length != 0) {
                int start = (int) Objects.checkFromIndexSize(
                        ranges.start().applyAsLong(rows.from() + row), length, child.getValueCount());
                IntStream.range(start, start + length).forEach(wanted);
            }
            ends[row + 1] = Math.addExact(ends[row], length);
        }
        int[] positions = wanted.build().toArray();
        int first = Arrays.stream(positions).min().orElse(0);
        int count = Arrays.stream(positions).max().orElse(-1) + 1 - first;
        Arrays.setAll(positions, i -> positions[i] - first);
        Vector elements = read(child, ListVector.elementType(type), new Span(first, count, null));
        boolean inOrder = count == positions.length && IntStream.range(0, count).allMatch(i -> positions[i] == i);
        return new ListVector(
                type,
                rows.count(),
                rows.nulls(),
                ends,
                inOrder ? elements : elements.take(positions, positions.length));
    }

    private static Vector strings(FieldVector vector, Type type, Span rows) {
        int[] ends = vector instanceof BaseVariableWidthViewVector ? null : ends(vector, rows);
        if (ends != null) {
            byte[] data = new byte[ends[rows.count()]];
            vector.getDataBuffer().getBytes(Ranges.of(vector).start().applyAsLong(rows.from()), data);
            return new BytesVector(type, rows.count(), rows.nulls(), ends, data);
        }
        BytesBuilder values = new BytesBuilder(type);
        for (int row = 0; row < rows.count(); row++) {
            if (rows.isNull(row)) {
                values.addNull();
            } else {
                values.add(((VariableWidthFieldVector) vector).get(rows.from() + row));
            }
        }
        return values.build();
    }

    /** Returns the offsets counted from the first, or null unless the bytes can be taken as they lie. */
    private static int @Nullable [] ends(FieldVector vector, Span rows) {
        int[] ends = new int[rows.count() + 1];
        Span bounds = new Span(rows.from(), ends.length, null);
        if (vector instanceof BaseVariableWidthVector) {
            bounds.of(vector.getOffsetBuffer(), Integer.BYTES).asIntBuffer().get(ends);
        } else {
            LongBuffer large = bounds.of(vector.getOffsetBuffer(), Long.BYTES).asLongBuffer();
            Arrays.setAll(ends, row -> Math.toIntExact(large.get(row) - large.get(0)));
        }
        int first = ends[0];
        ends[0] = 0;
        for (int row = 0; row < rows.count(); row++) {
            ends[row + 1] -= first;
            if (ends[row + 1] < ends[row] || (rows.isNull(row) && ends[row + 1] > ends[row])) {
                return null;
            }
        }
        return ends;
    }
}
