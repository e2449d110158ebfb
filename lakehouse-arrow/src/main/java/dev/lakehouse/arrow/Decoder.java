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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType.ArrowTypeID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/** Copies the columns of one Arrow batch, in any of their layouts. Whatever lies beneath a null is left behind. */
final class Decoder {
    private final Mappers mappers;
    private final Map<ArrowColumn, Vector> entries = new HashMap<>();

    Decoder(Mappers mappers) {
        this.mappers = mappers;
    }

    StructVector struct(List<ArrowColumn> fields, StructType type, Span rows) {
        Vector[] vectors = new Vector[fields.size()];
        Arrays.setAll(vectors, i -> read(fields.get(i), type.fields().get(i).type(), rows));
        return new StructVector(type, rows.count(), rows.nulls(), vectors);
    }

    private Vector read(ArrowColumn column, Type type, Span above) {
        if (above.count() == 0 || type.typeId() == Type.TypeID.UNKNOWN || layout(column) == ArrowTypeID.Null) {
            return Vector.ofNulls(type, above.count());
        }
        Span rows = above.within(column);
        ArrowColumn.Lookup lookup = column.lookup();
        if (lookup != null) {
            return lookUp(lookup.values(), type, rows, lookup.positionOfRow());
        }
        return switch (type.typeId()) {
            case STRUCT -> struct(column.children(), type.asStructType(), rows);
            case VARIANT -> variants(column, rows);
            case LIST, MAP -> lists(column, type, rows);
            case STRING, BINARY -> strings(column, type, rows);
            default -> new FixedWidth(column, type, rows).read();
        };
    }

    private static ArrowTypeID layout(ArrowColumn column) {
        return ArrowTypes.storage(column.field()).getTypeID();
    }

    private Vector lookUp(ArrowColumn values, Type type, Span rows, IntUnaryOperator positionOfRow) {
        int count = values.count();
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

    private Vector variants(ArrowColumn column, Span rows) {
        Map<String, Vector> halves = column.children().stream()
                .collect(Collectors.toMap(
                        half -> half.field().getName(), half -> read(half, Types.BinaryType.get(), rows)));
        BiFunction<String, Integer, ByteBuffer> half = (name, row) -> ByteBuffer.wrap(
                        (byte[]) requireNonNull(requireNonNull(halves.get(name)).get(row), name))
                .order(ByteOrder.LITTLE_ENDIAN);
        return Failures.translating(
                "read the variants of column " + Display.brief(column.field().getName()),
                () -> mappers.toVector(
                        NestedField.optional(0, column.field().getName(), Types.VariantType.get()),
                        IntStream.range(0, rows.count())
                                .<@Nullable Object>mapToObj(row -> rows.isNull(row)
                                        ? null
                                        : VariantValue.from(
                                                VariantMetadata.from(half.apply("metadata", row)),
                                                half.apply("value", row)))
                                .toList()));
    }

    private Vector lists(ArrowColumn column, Type type, Span rows) {
        Ranges ranges = Ranges.of(column, rows);
        int[] ends = new int[rows.count() + 1];
        IntStream.Builder wanted = IntStream.builder();
        ArrowColumn child = column.children().get(0);
        for (int row = 0; row < rows.count(); row++) {
            int length = rows.isNull(row) ? 0 : Math.toIntExact(ranges.length().applyAsLong(row));
            if (length != 0) {
                int start = (int) Objects.checkFromIndexSize(ranges.start().applyAsLong(row), length, child.count());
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

    private static Vector strings(ArrowColumn column, Type type, Span rows) {
        ArrowTypeID layout = layout(column);
        int[] ends = layout == ArrowTypeID.Utf8View || layout == ArrowTypeID.BinaryView ? null : ends(column, rows);
        if (ends != null) {
            ByteBuffer bytes = column.bytes(
                    ArrowColumn.CHARACTERS, Ranges.of(column, rows).start().applyAsLong(0), ends[rows.count()]);
            byte[] data = new byte[bytes.limit()];
            bytes.get(data);
            return new BytesVector(type, rows.count(), rows.nulls(), ends, data);
        }
        BytesBuilder values = new BytesBuilder(type);
        for (int row = 0; row < rows.count(); row++) {
            if (rows.isNull(row)) {
                values.addNull();
            } else {
                values.add(column.value(rows.from() + row));
            }
        }
        return values.build();
    }

    /** Returns the offsets counted from the first, or null unless the bytes can be taken as they lie. */
    private static int @Nullable [] ends(ArrowColumn column, Span rows) {
        int[] ends = new int[rows.count() + 1];
        if (Ranges.isLarge(layout(column))) {
            LongBuffer large =
                    rows.bounds().of(column, ArrowColumn.OFFSETS, Long.BYTES).asLongBuffer();
            Arrays.setAll(ends, row -> Math.toIntExact(large.get(row) - large.get(0)));
        } else {
            rows.bounds()
                    .of(column, ArrowColumn.OFFSETS, Integer.BYTES)
                    .asIntBuffer()
                    .get(ends);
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
