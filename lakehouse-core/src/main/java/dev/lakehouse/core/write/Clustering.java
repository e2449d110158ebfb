package dev.lakehouse.core.write;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.IcebergValues;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.partition.VectorTransform;
import dev.lakehouse.core.sort.Keyed;
import dev.lakehouse.core.sort.SortKeys;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;
import org.jspecify.annotations.Nullable;

/** Orders rows by partition and then by the table's sort order, and finds where the partitions change. */
final class Clustering {
    private final PartitionSpec spec;
    private final List<Term> partitionTerms;
    private final List<Term> allTerms;
    private StructLike partition;

    /** The start of the keys of the rows in that partition. Null before the first. */
    private byte @Nullable [] partitionKey;

    private record Term(int sourceId, VectorTransform transform, boolean descending, boolean nullsLast) {
        SortKeys.Term of(StructVector batch) {
            return new SortKeys.Term(transform.apply(requireNonNull(batch.find(sourceId))), descending, nullsLast);
        }
    }

    Clustering(TableMetadata table) {
        this.spec = table.spec();
        this.partition = new PartitionData(spec.partitionType());
        this.partitionTerms = spec.fields().stream()
                .filter(Clustering::hasValues)
                .map(field -> term(table, field.sourceId(), field.transform(), false, false))
                .toList();
        Stream<Term> sortTerms = table.sortOrder().fields().stream()
                .map(field -> term(
                        table,
                        field.sourceId(),
                        field.transform(),
                        field.direction() == SortDirection.DESC,
                        field.nullOrder() == NullOrder.NULLS_LAST));
        this.allTerms = Stream.concat(partitionTerms.stream(), sortTerms).toList();
    }

    private static boolean hasValues(PartitionField field) {
        return !field.transform().isVoid();
    }

    private static Term term(
            TableMetadata table, int sourceId, Transform<?, ?> transform, boolean descending, boolean nullsLast) {
        if (transform instanceof org.apache.iceberg.transforms.UnknownTransform) {
            throw new UnsupportedFeatureException(
                    "The table is partitioned or sorted by the transform " + transform + ", which is not supported.");
        }
        return new Term(
                sourceId, new VectorTransform(transform, table.schema().findType(sourceId)), descending, nullsLast);
    }

    boolean isNeeded() {
        return !allTerms.isEmpty();
    }

    /** Returns the partition of a table that needs no clustering. */
    StructLike onlyPartition() {
        return partition;
    }

    /** Any thread may call this. */
    Keyed withKeys(StructVector batch) {
        return new Keyed(
                SortKeys.encode(allTerms.stream().map(term -> term.of(batch)).toList(), batch.size()), batch);
    }

    /** Hands over the next sorted batch, a partition at a time. Rows of one partition come with the same object. */
    void split(Keyed sorted, BiConsumer<StructLike, StructVector> action) {
        StructVector rows = sorted.rows();
        for (int from = 0, to = 0; from < rows.size(); from = to) {
            if (!isInPartition(sorted.keys(), from)) {
                enterPartition(rows.slice(from, from + 1));
            }
            do {
                to++;
            } while (to < rows.size() && isInPartition(sorted.keys(), to));
            action.accept(partition, rows.slice(from, to));
        }
    }

    private boolean isInPartition(BytesVector keys, int row) {
        int from = keys.offsets()[row];
        return partitionKey != null
                && Arrays.equals(
                        keys.data(),
                        from,
                        Math.min(from + partitionKey.length, keys.offsets()[row + 1]),
                        partitionKey,
                        0,
                        partitionKey.length);
    }

    private void enterPartition(StructVector row) {
        List<SortKeys.Term> values =
                partitionTerms.stream().map(term -> term.of(row)).toList();
        partitionKey = SortKeys.encode(values, 1).bytesAt(0);
        partition = ((PartitionData) partition).copy();
        Iterator<SortKeys.Term> next = values.iterator();
        for (int position = 0; position < spec.fields().size(); position++) {
            partition.set(
                    position,
                    hasValues(spec.fields().get(position))
                            ? IcebergValues.get(next.next().values(), 0)
                            : null);
        }
    }
}
