package dev.lakehouse.core.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/**
 * Values as runs of bytes that sort as unsigned bytes: UTF-8 strings, binary, UUIDs and {@linkplain Decimals wide
 * decimals}. Row {@code i} lies from {@code offsets[i]} to {@code offsets[i + 1]}, and a null row is empty.
 * {@linkplain VariantBytes Variants} are held here too, though their order means nothing.
 */
public final class BytesVector extends Vector {
    private static final int SHORT = 3 * Long.BYTES;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final int[] offsets;
    private final byte[] data;

    public BytesVector(Type type, int size, boolean @Nullable [] nulls, int[] offsets, byte[] data) {
        super(type, size, nulls);
        this.offsets = offsets;
        this.data = data;
    }

    public static BytesVector of(Type type, byte[] value) {
        return new BytesVector(type, 1, null, new int[] {0, value.length}, value);
    }

    public int[] offsets() {
        return offsets;
    }

    public byte[] data() {
        return data;
    }

    /** Copies one value. */
    public byte[] bytesAt(int row) {
        return Arrays.copyOfRange(data, offsets[row], offsets[row + 1]);
    }

    public int compare(int row, BytesVector other, int otherRow) {
        return Arrays.compareUnsigned(
                data, offsets[row], offsets[row + 1], other.data, other.offsets[otherRow], other.offsets[otherRow + 1]);
    }

    @Override
    public BytesVector take(int[] rows, int count) {
        return gather(rows, count, takeNulls(rows, count));
    }

    /** Takes rows, except that those marked in {@code skipped} become null. */
    BytesVector gather(int[] rows, int count, boolean @Nullable [] skipped) {
        int[] ends = new int[count + 1];
        long total = 0;
        int longest = 0;
        for (int i = 0; i < count; i++) {
            int length = skipped != null && skipped[i] ? 0 : offsets[rows[i] + 1] - offsets[rows[i]];
            longest = Math.max(longest, length);
            total += length;
            ends[i + 1] = (int) total;
        }
        byte[] taken = new byte[Capacity.exactly(total + SHORT)];
        if (longest <= SHORT && data.length <= count) {
            copyWords(rows, count, longest > Long.BYTES, ends, taken);
        } else {
            for (int i = 0; i < count; i++) {
                System.arraycopy(data, offsets[rows[i]], taken, ends[i], ends[i + 1] - ends[i]);
            }
        }
        return new BytesVector(type, count, skipped, ends, taken);
    }

    /** Copies the same number of words of each of a few short values, and the next one overwrites the excess. */
    private void copyWords(int[] rows, int count, boolean threeWords, int[] ends, byte[] taken) {
        byte[] padded = Arrays.copyOf(data, data.length + SHORT);
        for (int i = 0; i < count; i++) {
            int from = offsets[rows[i]];
            int to = ends[i];
            copyWord(padded, from, taken, to);
            if (threeWords) {
                copyWord(padded, from + Long.BYTES, taken, to + Long.BYTES);
                copyWord(padded, from + 2 * Long.BYTES, taken, to + 2 * Long.BYTES);
            }
        }
    }

    private static void copyWord(byte[] source, int from, byte[] target, int to) {
        WORDS.set(target, to, (long) WORDS.get(source, from));
    }

    @Override
    public BytesVector slice(int from, int to) {
        return to - from == size
                ? this
                : new BytesVector(
                        type, to - from, sliceNulls(from, to), Arrays.copyOfRange(offsets, from, to + 1), data);
    }

    @Override
    public long byteSize(int from, int to) {
        return (long) Integer.BYTES * (to - from) + offsets[to] - offsets[from];
    }

    @Override
    public Object value(int row) {
        int from = offsets[row];
        int length = offsets[row + 1] - from;
        return switch (typeId) {
            case STRING -> new String(data, from, length, UTF_8);
            case UUID -> UUIDUtil.convert(data, from);
            case DECIMAL -> new BigDecimal(Decimals.fromWide(data, from), ((DecimalType) type).scale());
            case VARIANT -> new HeldVariant(bytesAt(row));
            default -> bytesAt(row);
        };
    }
}
