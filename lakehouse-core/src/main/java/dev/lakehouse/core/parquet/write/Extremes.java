package dev.lakehouse.core.parquet.write;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Keys;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.parquet.codec.LittleEndian;

/** Finds the least and the greatest of some {@linkplain PageValues page values}, leaving NaNs out. */
final class Extremes {
    private static final long NAN_RANK = Keys.rank(Double.doubleToLongBits(Double.NaN), true);

    private Extremes() {}

    /** Returns a new vector of the least and the greatest value, or an empty one if there are none. */
    static Vector of(Vector values) {
        if (values.size() == 0) {
            return values.take(new int[0], 0);
        }
        return values instanceof LongVector longs ? ofLongs(longs) : ofBytes((BytesVector) values);
    }

    static int countNaN(Vector values) {
        int count = 0;
        if (LongVector.isFloating(values.type())) {
            long[] bits = ((LongVector) values).values();
            for (int i = 0; i < values.size(); i++) {
                count += Double.isNaN(Double.longBitsToDouble(bits[i])) ? 1 : 0;
            }
        }
        return count;
    }

    private static Vector ofLongs(LongVector longs) {
        boolean floating = LongVector.isFloating(longs.type());
        long[] values = longs.values();
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = 0; i < longs.size(); i++) {
            long rank = Keys.rank(values[i], floating);
            if (!floating || rank != NAN_RANK) {
                least = Math.min(least, rank);
                greatest = Math.max(greatest, rank);
            }
        }
        return least > greatest
                ? LongVector.of(longs.type())
                : LongVector.of(longs.type(), Keys.unrank(least, floating), Keys.unrank(greatest, floating));
    }

    /** Most values are settled by their first eight bytes. */
    private static Vector ofBytes(BytesVector values) {
        int least = 0;
        int greatest = 0;
        long leastHead = head(values, 0);
        long greatestHead = leastHead;
        for (int i = 1; i < values.size(); i++) {
            long head = head(values, i);
            if (head <= leastHead && values.compare(i, values, least) < 0) {
                least = i;
                leastHead = head;
            } else if (head >= greatestHead && values.compare(i, values, greatest) > 0) {
                greatest = i;
                greatestHead = head;
            }
        }
        return values.take(new int[] {least, greatest}, 2);
    }

    private static long head(BytesVector values, int row) {
        int from = values.offsets()[row];
        return Long.reverseBytes(LittleEndian.getHead(values.data(), from, values.offsets()[row + 1] - from))
                ^ Long.MIN_VALUE;
    }
}
