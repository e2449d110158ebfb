package dev.lakehouse.core.sort;

import dev.lakehouse.core.column.BytesBuilder;
import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Keys;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Vector;
import java.util.List;
import org.apache.iceberg.types.Types;

/** Encodes several columns into one key for each row. No key of some columns is a prefix of another key of the same columns. */
public final class SortKeys {
    private SortKeys() {}

    /** A flat column, and which way it sorts. */
    public record Term(Vector values, boolean descending, boolean nullsLast) {}

    public static BytesVector encode(List<Term> terms, int rowCount) {
        BytesBuilder keys = new BytesBuilder(Types.BinaryType.get());
        Term[] all = terms.toArray(Term[]::new);
        for (int row = 0; row < rowCount; row++) {
            for (Term term : all) {
                write(term, row, keys);
            }
            keys.endValue();
        }
        return keys.build();
    }

    private static void write(Term term, int row, BytesBuilder key) {
        boolean isNull = term.values().isNull(row);
        key.writeByte(isNull == term.nullsLast() ? 1 : 0);
        if (isNull) {
            return;
        }
        int flip = term.descending() ? -1 : 0;
        if (term.values() instanceof LongVector longs) {
            key.writeBigEndian(
                    Keys.rank(longs.values()[row], LongVector.isFloating(longs.type())) ^ Long.MIN_VALUE ^ flip);
            return;
        }
        // A value ends with 0 0, and a zero byte inside it is followed by 1, so a shorter value sorts first.
        BytesVector bytes = (BytesVector) term.values();
        for (int at = bytes.offsets()[row]; at < bytes.offsets()[row + 1]; at++) {
            key.writeByte(bytes.data()[at] ^ flip);
            if (bytes.data()[at] == 0) {
                key.writeByte(1 ^ flip);
            }
        }
        key.writeByte(flip);
        key.writeByte(flip);
    }
}
