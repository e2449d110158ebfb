package dev.lakehouse.core.partition;

import dev.lakehouse.core.column.Decimals;
import dev.lakehouse.core.column.Keys;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.filter.ValueSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Projects a condition on rows onto the fields of a partition spec. The result is false only for partitions that cannot
 * hold a matching row.
 */
public final class PartitionFilter {
    private static final Pattern WIDTH = Pattern.compile("(bucket|truncate)\\[(\\d+)]");

    private PartitionFilter() {}

    /** In the result, a column's field id is its position in the partition tuple. */
    public static Condition project(Condition condition, PartitionSpec spec) {
        return condition.rewrite(test -> {
            List<Condition> implied = new ArrayList<>();
            for (int position = 0; position < spec.fields().size(); position++) {
                PartitionField field = spec.fields().get(position);
                if (field.sourceId() == test.column().fieldId()) {
                    implied.add(project(test, field, position));
                }
            }
            return Condition.join(true, implied);
        });
    }

    private static Condition project(Condition.Test test, PartitionField field, int position) {
        Type sourceType = test.column().type();
        VectorTransform transform = new VectorTransform(field.transform(), sourceType);
        NestedField column = NestedField.optional(position, field.name(), transform.resultType());
        LongUnaryOperator timeUnit = transform.timeUnit();
        Matcher sized = WIDTH.matcher(field.transform().toString());
        if (!field.transform().isIdentity() && timeUnit == null && !sized.matches()) {
            return Condition.of(true);
        } else if (!(test instanceof Condition.Within within)) {
            return new Condition.Null(column, test instanceof Condition.Null isNull && isNull.wanted());
        } else if (field.transform().isIdentity()) {
            return Condition.within(column, within.values());
        } else if (timeUnit != null) {
            return Condition.within(
                    column,
                    mapRanks(
                            within.values(),
                            (low, high) -> units(timeUnit.applyAsLong(low), timeUnit.applyAsLong(high))));
        } else {
            List<byte[]> points = within.values().points();
            if (points != null) {
                return Condition.within(
                        column,
                        ValueSet.union(points.stream()
                                .map(key -> image(transform, Keys.toVector(sourceType, key)))
                                .toList()));
            }
            return sized.group(1).equals("bucket")
                            || (sourceType instanceof DecimalType decimal && Decimals.isWide(decimal))
                    ? new Condition.Null(column, false)
                    : Condition.within(
                            column,
                            truncated(within.values(), transform, sourceType, Integer.parseInt(sized.group(2))));
        }
    }

    /** Releases of Iceberg have put times before 1970 one unit too early or too late. */
    private static ValueSet units(long low, long high) {
        return ValueSet.ranks(low < 0 && low != Long.MIN_VALUE ? low - 1 : low, high < 0 ? high + 1 : high);
    }

    /** Truncation moves a value down, by less than the width or to one of its prefixes. */
    private static ValueSet truncated(ValueSet values, VectorTransform transform, Type type, int width) {
        if (!LongVector.holds(type)) {
            return ValueSet.union(IntStream.range(0, values.rangeCount())
                    .mapToObj(range -> ValueSet.range(
                            Arrays.copyOf(values.from(range), Math.min(width, values.from(range).length)),
                            values.to(range)))
                    .toList());
        }
        // The least values overflow to a large partition value, and an int may have been widened since it did.
        Vector leastInt = LongVector.of(Types.IntegerType.get(), Integer.MIN_VALUE);
        ValueSet wrappedInt = image(new VectorTransform(Transforms.truncate(width), leastInt.type()), leastInt);
        return mapRanks(values, (low, high) -> {
            List<ValueSet> sets = new ArrayList<>(List.of(
                    ValueSet.ranks(Math.max(low, Long.MIN_VALUE + width - 1) - (width - 1), high)));
            if (low < Integer.MIN_VALUE + width && high >= Integer.MIN_VALUE) {
                sets.add(wrappedInt);
            }
            if (low < Long.MIN_VALUE + width && type.typeId() == Type.TypeID.LONG) {
                sets.add(image(transform, LongVector.of(type, Long.MIN_VALUE)));
            }
            return ValueSet.union(sets);
        });
    }

    private static ValueSet image(VectorTransform transform, Vector value) {
        return ValueSet.point(Keys.of(transform.apply(value), 0));
    }

    private static ValueSet mapRanks(ValueSet values, BiFunction<Long, Long, ValueSet> image) {
        long[] ranges = values.rankRanges();
        return ValueSet.union(IntStream.range(0, ranges.length / 2)
                .mapToObj(i -> image.apply(ranges[2 * i], ranges[2 * i + 1]))
                .toList());
    }
}
