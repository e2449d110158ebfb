package dev.lakehouse.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.core.LakeTest;
import dev.lakehouse.core.Programs;
import dev.lakehouse.core.mapping.Mappers;
import dev.lakehouse.core.rows.RowsContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.*;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.*;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IpcStreamTest extends LakeTest {
    private static final Field INT = field(new ArrowType.Int(32, true));
    private static final Field TEXT = field(ArrowType.Utf8.INSTANCE);
    private static final Field NULL = field(ArrowType.Null.INSTANCE);
    private static final Type INTEGER = Types.IntegerType.get();
    private static final Type STRING = Types.StringType.get();

    /** A value as Arrow's setters take it, and as it is shown once it has been read. */
    record Sample(Field field, Type type, Object value, String text) {
        Sample(ArrowType stored, String type, Object value, String text) {
            this(IpcStreamTest.field(stored), Types.fromPrimitiveString(type), value, text);
        }

        Sample inList() {
            return new Sample(
                    IpcStreamTest.field(ArrowType.List.INSTANCE, field),
                    Types.ListType.ofOptional(0, type),
                    Arrays.asList(null, value),
                    "[null, " + text + "]");
        }

        Sample inStruct() {
            return new Sample(
                    IpcStreamTest.field(ArrowType.Struct.INSTANCE, named("a", field), named("b", field)),
                    struct(type, type),
                    Arrays.asList(value, null),
                    "{c0=" + text + ", c1=null}");
        }

        Sample inMap() {
            Field entries = new Field(
                    "entries",
                    FieldType.notNullable(ArrowType.Struct.INSTANCE),
                    List.of(Field.notNullable("key", INT.getType()), named("value", field)));
            return new Sample(
                    IpcStreamTest.field(new ArrowType.Map(false), entries),
                    Types.MapType.ofOptional(0, 0, INTEGER, type),
                    List.of(Arrays.asList(1, null), Arrays.asList(2, value)),
                    "{1=null, 2=" + text + "}");
        }
    }

    static List<Sample> samples() {
        String wide = "-12345678901234567890123.4";
        Field variant = field(
                ArrowType.Struct.INSTANCE,
                Field.notNullable("value", ArrowType.Binary.INSTANCE),
                Field.notNullable("metadata", ArrowType.Binary.INSTANCE));
        return List.of(
                new Sample(ArrowType.Bool.INSTANCE, "boolean", 1, "true"),
                new Sample(new ArrowType.Int(8, true), "int", -8, "-8"),
                new Sample(new ArrowType.Int(16, true), "int", -300, "-300"),
                new Sample(INT, INTEGER, -70_000, "-70000"),
                new Sample(new ArrowType.Int(64, true), "long", -5_000_000_000L, "-5000000000"),
                new Sample(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE), "float", 0.1, "0.1"),
                new Sample(new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE), "double", -0.3, "-0.3"),
                new Sample(new ArrowType.Decimal(9, 2, 128), "decimal(9,2)", new BigDecimal("-1.25"), "-1.25"),
                new Sample(new ArrowType.Decimal(30, 1, 128), "decimal(30,1)", new BigDecimal(wide), wide),
                new Sample(new ArrowType.Date(DateUnit.DAY), "date", -1, "1969-12-31"),
                new Sample(new ArrowType.Time(TimeUnit.NANOSECOND, 64), "time", 61_000_001_000L, "00:01:01.000001"),
                new Sample(
                        new ArrowType.Timestamp(TimeUnit.MICROSECOND, null),
                        "timestamp",
                        1L,
                        "1970-01-01T00:00:00.000001"),
                new Sample(
                        new ArrowType.Timestamp(TimeUnit.MICROSECOND, "Asia/Tokyo"),
                        "timestamptz",
                        -1L,
                        "1969-12-31T23:59:59.999999Z"),
                new Sample(TEXT, STRING, "żółw".getBytes(UTF_8), "żółw"),
                new Sample(ArrowType.LargeUtf8.INSTANCE, "string", "large".getBytes(UTF_8), "large"),
                new Sample(ArrowType.Binary.INSTANCE, "binary", new byte[] {-1, 0}, "[-1, 0]"),
                new Sample(NULL, STRING, null, "null"),
                new Sample(NULL, struct(INTEGER), null, "null"),
                new Sample(variant, Types.VariantType.get(), List.of(new byte[] {12, 42}, new byte[] {1, 0, 0}), "42"));
    }

    private static Field field(ArrowType type, Field... children) {
        return new Field("same", FieldType.nullable(type), List.of(children));
    }

    private static Field named(String name, Field field) {
        return new Field(name, field.getFieldType(), field.getChildren());
    }

    private static StructType struct(Type... types) {
        return StructType.of(IntStream.range(0, types.length)
                .mapToObj(i -> NestedField.optional(i, "c" + i, types[i]))
                .toList());
    }

    private static void set(FieldVector vector, int row, Object value) {
        if (value == null) {
            return;
        } else if (vector instanceof ListVector lists) {
            int at = lists.startNewValue(row);
            for (Object element : (List<?>) value) {
                set(lists.getDataVector(), at++, element);
            }
            lists.endValue(row, ((List<?>) value).size());
        } else if (vector instanceof StructVector structs) {
            structs.setIndexDefined(row);
            for (int i = 0; i < structs.size(); i++) {
                set(structs.getChildrenFromFields().get(i), row, ((List<?>) value).get(i));
            }
        } else if (vector instanceof VariableWidthFieldVector bytes) {
            bytes.setSafe(row, (byte[]) value);
        } else if (vector instanceof BaseIntVector integers) {
            integers.setWithPossibleTruncate(row, ((Number) value).longValue());
        } else if (vector instanceof FloatingPointVector reals) {
            reals.setSafeWithPossibleTruncate(row, (Double) value);
        } else if (vector instanceof DecimalVector decimals) {
            decimals.setSafe(row, (BigDecimal) value);
        } else if (vector instanceof BitVector bits) {
            bits.setSafe(row, (Integer) value);
        } else if (vector instanceof DateDayVector days) {
            days.setSafe(row, (Integer) value);
        } else if (vector instanceof TimeNanoVector times) {
            times.setSafe(row, (Long) value);
        } else {
            ((TimeStampVector) vector).setSafe(row, (Long) value);
        }
    }

    /** Writes a batch for each count of rows. */
    private static byte[] stream(List<Field> fields, Consumer<List<FieldVector>> fill, int... counts)
            throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot root = VectorSchemaRoot.create(new Schema(fields), allocator);
                ArrowStreamWriter writer = new ArrowStreamWriter(root, null, bytes)) {
            writer.start();
            for (int count : counts) {
                root.allocateNew();
                if (count > 0) {
                    fill.accept(root.getFieldVectors());
                }
                root.setRowCount(count);
                writer.writeBatch();
            }
        }
        return bytes.toByteArray();
    }

    /** Has the values in the second row of each batch, and nulls in the others. */
    private static byte[] stream(List<Sample> columns, int... counts) throws IOException {
        return stream(
                columns.stream().map(Sample::field).toList(),
                vectors -> IntStream.range(0, vectors.size())
                        .forEach(i -> set(vectors.get(i), 1, columns.get(i).value())),
                counts);
    }

    /** Writes a batch that says what it is told to, and has no bytes. */
    private static byte[] declared(Field field, int rows, ArrowBodyCompression compression) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (BufferAllocator allocator = new RootAllocator();
                WriteChannel out = new WriteChannel(Channels.newChannel(bytes));
                ArrowRecordBatch batch = new ArrowRecordBatch(
                        rows,
                        List.of(new ArrowFieldNode(rows, 0)),
                        Collections.nCopies(TypeLayout.getTypeBufferCount(field.getType()), allocator.getEmpty()),
                        compression)) {
            MessageSerializer.serialize(out, new Schema(List.of(field)));
            MessageSerializer.serialize(out, batch);
            ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
        }
        return bytes.toByteArray();
    }

    private static StructType typeOf(List<Sample> columns) {
        return struct(columns.stream().map(Sample::type).toArray(Type[]::new));
    }

    private static List<String> read(Lakehouse lake, ByteBuffer stream, StructType type) {
        Mappers mappers = RowsContext.of(lake.rows(new org.apache.iceberg.Schema(), List.of()))
                .mappers();
        List<String> rows = new ArrayList<>();
        for (var batch : IpcStream.read(stream, type, mappers)) {
            assertThat(batch.size()).isPositive();
            IntStream.range(0, batch.size()).forEach(row -> rows.add(text(batch.get(row))));
        }
        return rows;
    }

    private List<String> read(byte[] stream, StructType type) {
        return read(lake, ByteBuffer.wrap(stream), type);
    }

    private static String text(Object value) {
        if (value instanceof Map<?, ?> map) {
            return "{"
                    + String.join(
                            ", ",
                            map.entrySet().stream()
                                    .map(e -> e.getKey() + "=" + text(e.getValue()))
                                    .toList())
                    + "}";
        } else if (value instanceof List<?> list) {
            return list.stream().map(IpcStreamTest::text).toList().toString();
        }
        return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
    }

    private void assertRefused(byte[] stream, StructType type, String message) {
        assertThatThrownBy(() -> read(stream, type))
                .isInstanceOf(LakehouseException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("samples")
    void eachTypeIsReadAtAnyDepthWithNullsAtEachLevel(Sample leaf) throws IOException {
        for (Sample sample : List.of(
                leaf,
                leaf.inList().inStruct().inMap(),
                leaf.inMap().inList().inList(),
                leaf.inStruct().inStruct())) {
            List<Sample> twice = List.of(sample, sample);
            String nulls = "{c0=null, c1=null}";
            String values = "{c0=" + sample.text() + ", c1=" + sample.text() + "}";

            assertThat(read(stream(twice, 3, 0, 2), typeOf(twice)))
                    .containsExactly(nulls, values, nulls, nulls, values);
            assertThat(read(stream(twice, 0), typeOf(twice))).isEmpty();
            assertThat(read(stream(twice), typeOf(twice))).isEmpty();
        }
    }

    @Test
    void aStreamMayLieInsideABufferAndItsNullsMayHideBytes() throws IOException {
        byte[] stream = stream(
                List.of(TEXT),
                vectors -> {
                    IntStream.range(0, 3).forEach(row -> set(vectors.get(0), row, ("v" + row).getBytes(UTF_8)));
                    BitVectorHelper.unsetBit(vectors.get(0).getValidityBuffer(), 1);
                },
                3);
        ByteBuffer buffer = ByteBuffer.allocate(stream.length + 9)
                .put(3, stream)
                .position(3)
                .limit(3 + stream.length)
                .asReadOnlyBuffer();

        assertThat(read(lake, buffer, struct(STRING))).containsExactly("{c0=v0}", "{c0=null}", "{c0=v2}");
        assertThat(buffer.position()).isEqualTo(3);
    }

    @Test
    void anotherTypeIsRefusedEvenWithoutRows() throws IOException {
        for (Sample sample :
                samples().stream().filter(sample -> sample.value() != null).toList()) {
            byte[] flat = stream(List.of(sample));
            byte[] nested = stream(List.of(sample.inList().inStruct()));
            for (Sample other : samples()) {
                if (!other.type().equals(sample.type())) {
                    assertRefused(flat, struct(other.type()), "Column 'c0' has the type");
                    assertRefused(nested, struct(other.inList().inStruct().type()), "Column 'c0' has the type");
                }
            }
            assertRefused(flat, struct(sample.type(), INTEGER), "has 1 columns, where 2 were expected");
        }
    }

    @Test
    void valuesThatTheTypeForbidsAreRefused() throws IOException {
        byte[] stream = stream(List.of(new Sample(TEXT, STRING, new byte[] {-1}, "")), 2);

        assertRefused(stream, struct(STRING), "not a valid string");
        assertRefused(
                stream(List.of(NULL), vectors -> {}, 1), StructType.of(NestedField.required(1, "id", INTEGER)), "'id'");
    }

    @Test
    void aVariantThatDeclaresMoreThanItHasIsRefused() throws IOException {
        Sample variant = samples().get(samples().size() - 1);
        byte[] hugeArray = {0x13, -1, -1, -1, 0x7f, 0};
        byte[] hugeDictionary = {(byte) 0xc1, -1, -1, -1, 0x7f, 0, 0, 0, 0};

        for (List<byte[]> halves :
                List.of(List.of(hugeArray, new byte[] {1, 0, 0}), List.of(new byte[] {0}, hugeDictionary))) {
            byte[] stream = stream(List.of(variant.field()), vectors -> set(vectors.get(0), 0, halves), 1);
            assertRefused(stream, struct(variant.type()), "the variants of column");
        }
    }

    @Test
    void compressionViewsAndRowsThatAreNotThereAreRefused() throws IOException {
        ArrowBodyCompression zstd = new ArrowBodyCompression(CompressionType.ZSTD, BodyCompressionMethod.BUFFER);
        ArrowBodyCompression none = org.apache.arrow.vector.compression.NoCompressionCodec.DEFAULT_BODY_COMPRESSION;

        assertRefused(declared(INT, 1, zstd), struct(INTEGER), "is compressed");
        assertRefused(stream(List.of(field(ArrowType.Utf8View.INSTANCE)), vectors -> {}), struct(STRING), "Utf8View");
        assertRefused(declared(INT, 1, none), struct(INTEGER), "Could not read the Arrow stream");
        assertRefused(declared(NULL, Integer.MAX_VALUE, none), struct(STRING), "more values than its size allows");
    }

    @Test
    void aStreamThatEndsEarlyOrLateIsRefused() throws IOException {
        List<Sample> columns = List.of(samples().get(0).inList());
        byte[] stream = stream(columns, 2, 2);

        for (int length = 0; length < stream.length; length++) {
            assertRefused(Arrays.copyOf(stream, length), typeOf(columns), "cut short");
        }
        assertRefused(Arrays.copyOf(stream, stream.length + 1), typeOf(columns), "follow its end marker");
    }

    /** A changed value cannot be noticed, as the format has no checksums. */
    @Test
    void aDamagedByteGivesAsManyRowsOrOurOwnError() throws IOException {
        List<Sample> columns = List.of(
                new Sample(TEXT, STRING, new byte[] {'a'}, "a").inStruct().inMap());
        byte[] stream = stream(columns, 3);

        for (int at = 0; at < stream.length; at++) {
            for (int value : new int[] {0, 0x0e, 0x7f, 0xff}) {
                byte[] damaged = stream.clone();
                damaged[at] = (byte) value;
                try {
                    assertThat(read(damaged, typeOf(columns))).hasSize(3);
                } catch (LakehouseException refused) {
                    // The other outcome that is allowed.
                }
            }
        }
    }

    private static List<Sample> everything() {
        return samples().stream()
                .map(sample -> sample.inStruct().inList().inMap())
                .toList();
    }

    /** Run without the flag. */
    static final class Unopened {
        private Unopened() {}

        public static void main(String[] arguments) throws IOException {
            assertThat(ByteBuffer.class.getModule().isOpen("java.nio", IpcStream.class.getModule()))
                    .isFalse();
            try (Lakehouse lake = Lakehouse.local(Path.of("lake"))) {
                read(lake, ByteBuffer.wrap(Files.readAllBytes(Path.of("stream"))), typeOf(everything()))
                        .forEach(System.out::println);
            }
        }
    }

    @Test
    void noFlagIsNeeded() throws IOException {
        Files.write(folder.resolve("stream"), stream(everything(), 2));

        List<String> rows = Programs.run(
                folder,
                Programs.java(
                        List.of("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-XX:TieredStopAtLevel=1"),
                        System.getProperty("java.class.path"),
                        Unopened.class));

        assertThat(rows).hasSize(2);
        assertThat(rows.get(1))
                .containsSubsequence(everything().stream().map(Sample::text).toList());
    }
}
