package dev.lakehouse.duckdb.engine;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.BytesBuilder;
import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Capacity;
import dev.lakehouse.core.column.ListVector;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.sql.syntax.SqlTypes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Copies DuckDB's values, which have the types that {@link SqlTypes#sql} names, into vectors. */
final class ChunkReader {
    /** A string takes this much: its length, and then its bytes if they fit, or else a pointer. */
    private static final int STRING_BYTES = 16;

    private static final int MAX_INLINE = STRING_BYTES - Integer.BYTES;
    private static final int WIDE_BYTES = 2 * Long.BYTES;
    private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final NativeApi.Values values;
    private final Type type;
    private final int[] rows;
    private final boolean @Nullable [] nulls;

    /** Only the given rows are touched, since the elements that no list refers to may hold anything. */
    private ChunkReader(NativeApi.Values values, Type type, int[] rows, boolean @Nullable [] nullAbove) {
        this.values = values;
        this.type = type;
        this.rows = rows;
        this.nulls = rows.length == 0 ? null : nulls(values.validity(), rows, nullAbove);
    }

    static StructVector read(NativeApi.Chunk chunk, StructType type) {
        int[] rows = new int[chunk.size()];
        Arrays.setAll(rows, row -> row);
        return struct(type, chunk::column, rows, null);
    }

    private static StructVector struct(
            StructType type, IntFunction<NativeApi.Values> fields, int[] rows, boolean @Nullable [] nulls) {
        Vector[] vectors = new Vector[type.fields().size()];
        Arrays.setAll(
                vectors,
                i -> new ChunkReader(fields.apply(i), type.fields().get(i).type(), rows, nulls).read());
        return new StructVector(type, rows.length, nulls, vectors);
    }

    private static boolean @Nullable [] nulls(@Nullable ByteBuffer valid, int[] rows, boolean @Nullable [] above) {
        if (valid == null || isFull(valid)) {
            return above;
        }
        boolean[] nulls = above == null ? new boolean[rows.length] : above.clone();
        for (int i = 0; i < rows.length; i++) {
            nulls[i] |= (valid.getLong(rows[i] / Long.SIZE * Long.BYTES) >>> rows[i] & 1) == 0;
        }
        return Vector.countNulls(nulls, rows.length) == 0 ? null : nulls;
    }

    private static boolean isFull(ByteBuffer bits) {
        return IntStream.range(0, bits.capacity() / Long.BYTES).allMatch(word -> bits.getLong(word * Long.BYTES) == -1);
    }

    private Vector read() {
        if (rows.length == 0) {
            return Vector.ofNulls(type, 0);
        }
        return switch (type.typeId()) {
            case STRUCT -> struct(type.asStructType(), values::field, rows, nulls);
            case LIST, MAP -> lists();
            case BOOLEAN -> longs(Byte.BYTES);
            case INTEGER, DATE -> longs(Integer.BYTES);
            case LONG, DOUBLE, TIMESTAMP, TIMESTAMP_NANO -> longs(Long.BYTES);
            case FLOAT -> floats();
            case TIME -> times();
            case DECIMAL -> decimals(((DecimalType) type).precision());
            case UUID -> wide();
            default -> strings();
        };
    }

    private boolean isNull(int i) {
        return nulls != null && nulls[i];
    }

    private LongVector longs(int width) {
        ByteBuffer data = values.data(width);
        long[] read = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            int at = rows[i] * width;
            read[i] = switch (width) {
                case Long.BYTES -> data.getLong(at);
                case Integer.BYTES -> data.getInt(at);
                case Short.BYTES -> data.getShort(at);
                default -> data.get(at);
            };
        }
        return new LongVector(type, rows.length, nulls, read);
    }

    private Vector floats() {
        LongVector floats = longs(Integer.BYTES);
        long[] bits = floats.values();
        Arrays.setAll(bits, i -> Double.doubleToLongBits(Float.intBitsToFloat((int) bits[i])));
        return floats;
    }

    private Vector times() {
        LongVector times = longs(Long.BYTES);
        if (IntStream.range(0, rows.length).anyMatch(i -> !isNull(i) && times.values()[i] == MICROS_PER_DAY)) {
            throw new InvalidInputException("The query gives the time 24:00:00, which Iceberg does not have.");
        }
        return times;
    }

    private Vector decimals(int digits) {
        return LongVector.holds(type)
                ? longs(digits <= 4 ? Short.BYTES : digits <= 9 ? Integer.BYTES : Long.BYTES)
                : wide();
    }

    /** DuckDB flips the top bit of a UUID, and a wide decimal has it flipped here. */
    private Vector wide() {
        ByteBuffer data = values.data(WIDE_BYTES);
        BytesBuilder built = new BytesBuilder(type);
        for (int i = 0; i < rows.length; i++) {
            if (isNull(i)) {
                built.addNull();
            } else {
                built.writeBigEndian(data.getLong(rows[i] * WIDE_BYTES + Long.BYTES) ^ Long.MIN_VALUE);
                built.writeBigEndian(data.getLong(rows[i] * WIDE_BYTES));
                built.endValue();
            }
        }
        return built.build();
    }

    private Vector strings() {
        ByteBuffer data = values.data(STRING_BYTES);
        int[] ends = new int[rows.length + 1];
        long total = 0;
        for (int i = 0; i < rows.length; i++) {
            total += isNull(i) ? 0 : data.getInt(rows[i] * STRING_BYTES);
            ends[i + 1] = (int) total;
        }
        // A short string is copied with its padding, which the next one overwrites.
        byte[] bytes = new byte[Capacity.exactly(total + MAX_INLINE)];
        for (int i = 0; i < rows.length; i++) {
            int length = ends[i + 1] - ends[i];
            if (length <= MAX_INLINE) {
                int at = rows[i] * STRING_BYTES + Integer.BYTES;
                INTS.set(bytes, ends[i], data.getInt(at));
                LONGS.set(bytes, ends[i] + Integer.BYTES, data.getLong(at + Integer.BYTES));
            } else {
                System.arraycopy(NativeApi.string(data, rows[i]), 0, bytes, ends[i], length);
            }
        }
        return new BytesVector(type, rows.length, nulls, ends, bytes);
    }

    /** Each list is the offset and the count of its elements. */
    private Vector lists() {
        ByteBuffer data = values.data(WIDE_BYTES);
        int[] ends = new int[rows.length + 1];
        IntStream.Builder wanted = IntStream.builder();
        for (int i = 0; i < rows.length; i++) {
            int count = isNull(i) ? 0 : (int) data.getLong(rows[i] * WIDE_BYTES + Long.BYTES);
            int first = (int) data.getLong(rows[i] * WIDE_BYTES);
            IntStream.range(first, first + count).forEach(wanted);
            ends[i + 1] = Math.addExact(ends[i], count);
        }
        Vector elements = new ChunkReader(
                        values.elements(),
                        ListVector.elementType(type),
                        wanted.build().toArray(),
                        null)
                .read();
        return new ListVector(type, rows.length, nulls, ends, elements);
    }
}
