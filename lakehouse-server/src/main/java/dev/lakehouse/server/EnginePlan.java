package dev.lakehouse.server;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Filter;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.IcebergValues;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.filter.Binder;
import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.read.ReadContext;
import dev.lakehouse.core.read.TableReader;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.BoundReference;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.rest.PlanStatus;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.apache.iceberg.rest.responses.PlanTableScanResponse;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A plan for an engine that applies its whole filter to the rows itself, made by this library's planner. Iceberg's would lose files and deletes that
 * have NaN, -0.0 or UUIDs, and fails on a prefix of a null partition.
 */
record EnginePlan(ReadContext reads, TableVersion table, PlanTableScanRequest request) {
    static boolean isNeeded(TableMetadata table) {
        return table.schemas().stream().anyMatch(schema -> TypeUtil.find(schema, ScanFilter::misjudges) != null)
                || partitionSources(table).stream()
                        .map(table.schema()::findField)
                        .anyMatch(column -> column == null
                                || (column.isOptional() && column.type().typeId() == Type.TypeID.STRING));
    }

    /**
     * Returns a table whose filters an engine does not leave to the partitions, as it would if they were exact under every spec. Iceberg lets a null
     * partition meet conditions that SQL does not.
     */
    static TableMetadata withFiltersKept(TableMetadata table) {
        return table.specs().stream().anyMatch(spec -> spec.fields().isEmpty())
                ? table
                : TableMetadata.buildFrom(table)
                        .addPartitionSpec(PartitionSpec.unpartitioned())
                        .discardChanges()
                        .withMetadataLocation(table.metadataFileLocation())
                        .build();
    }

    private static Set<Integer> partitionSources(TableMetadata table) {
        return table.specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .map(PartitionField::sourceId)
                .collect(Collectors.toSet());
    }

    PlanTableScanResponse make(Errand.Scans purpose) {
        if (request.startSnapshotId() != null) {
            throw new UnsupportedFeatureException(
                    "SQL cannot read the appends between two snapshots of " + table.name() + ". Use changes().");
        }
        checkLineage(purpose);
        TableMetadata metadata = table.metadata();
        Snapshot snapshot = request.snapshotId() == null
                ? metadata.currentSnapshot()
                : requireNonNull(metadata.snapshot(request.snapshotId()));
        Expression filter =
                Expressions.rewriteNot(Objects.requireNonNullElse(request.filter(), Expressions.alwaysTrue()));
        Set<Integer> partitioned = partitionSources(metadata);
        // An engine that copies files would lose the row groups that it skipped.
        ResidualEvaluator residual = ResidualEvaluator.unpartitioned(
                purpose == Errand.Scans.COPY
                        ? Expressions.alwaysTrue()
                        : ScanFilter.replace(
                                filter,
                                test -> bind(test, snapshot)
                                                .filter(bound -> !ScanFilter.misjudges(
                                                                bound.ref().type())
                                                        && !partitioned.contains(
                                                                bound.ref().fieldId()))
                                                .isPresent()
                                        ? test
                                        : Expressions.alwaysTrue()));
        Condition condition =
                Binder.bind(covering(filter, snapshot), metadata.schema().asStruct());
        String schemaJson = SchemaParser.toJson(metadata.schema());
        Map<Integer, String> specs =
                metadata.specs().stream().collect(Collectors.toMap(PartitionSpec::specId, PartitionSpecParser::toJson));
        return PlanTableScanResponse.builder(metadata.specsById())
                .withPlanStatus(PlanStatus.COMPLETED)
                .withPlanId(UUID.randomUUID().toString())
                .withFileScanTasks(new TableReader(reads, table, metadata.schema())
                        .plan(snapshot, condition).stream()
                                .<FileScanTask>map(task -> new BaseFileScanTask(
                                        ((DataFile) task.file()).copyWithoutStats(),
                                        task.deletes().all().toArray(DeleteFile[]::new),
                                        schemaJson,
                                        specs.get(task.file().specId()),
                                        residual))
                                .toList())
                .build();
    }

    /** The protocol's plans have no sequence numbers. A row that is updated gets a new one anyway, and one that is only copied would lose its own. */
    private void checkLineage(Errand.Scans purpose) {
        boolean asked = request.select() != null
                && request.select().contains(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.name());
        if (asked && table.metadata().formatVersion() >= 3 && purpose != Errand.Scans.CHANGE) {
            throw new UnsupportedFeatureException(
                    "Spark cannot be told when the rows of " + table.name()
                            + " were last updated. So it can neither read that, nor change the table by copy-on-write. Use embedded compute, or merge-on-read.");
        }
    }

    /** Returns a filter that holds wherever the engine's does. */
    private Filter covering(Expression filter, @Nullable Snapshot snapshot) {
        if (filter instanceof org.apache.iceberg.expressions.And and) {
            return covering(and.left(), snapshot).and(covering(and.right(), snapshot));
        } else if (filter instanceof org.apache.iceberg.expressions.Or or) {
            return covering(or.left(), snapshot).or(covering(or.right(), snapshot));
        }
        return filter instanceof UnboundPredicate<?> test
                ? bind(test, snapshot).map(this::covering).orElse(Filter.all())
                : Filter.all();
    }

    private Filter covering(BoundPredicate<?> test) {
        Type type = test.ref().type();
        Filter.ColumnRef column =
                Filter.col(table.metadata().schema().findColumnName(test.ref().fieldId()));
        Function<Object, @Nullable Object> plain =
                value -> IcebergValues.toVector(type, value).get(0);
        Supplier<@Nullable Object> value =
                () -> plain.apply(test.asLiteralPredicate().literal().value());
        return switch (test.op()) {
            case IS_NULL -> column.isNull();
            case NOT_NULL -> column.isNotNull();
            case EQ -> column.eq(value.get());
            case LT -> column.lt(value.get());
            case LT_EQ -> column.le(value.get());
            case GT -> column.gt(value.get());
            case GT_EQ -> column.ge(value.get());
            // It may stand for IS DISTINCT FROM.
            case NOT_EQ -> column.ne(value.get()).or(column.isNull());
            case IN ->
                column.in(test.asSetPredicate().literalSet().stream().map(plain).toList());
            case STARTS_WITH -> column.startsWith(String.valueOf(value.get()));
            default -> Filter.all();
        };
    }

    /** An engine does not dependably say whether its names are today's or the snapshot's, so only those count that are the same column in both. */
    private Optional<BoundPredicate<?>> bind(UnboundPredicate<?> test, @Nullable Snapshot snapshot) {
        Schema now = table.metadata().schema();
        Schema then = snapshot == null ? now : table.metadata().schemasById().getOrDefault(snapshot.schemaId(), now);
        try {
            return test.bind(now.asStruct(), request.caseSensitive()) instanceof BoundPredicate<?> bound
                            && bound.term() instanceof BoundReference<?> column
                            && column.type().isPrimitiveType()
                            && test.ref()
                                    .bind(then.asStruct(), request.caseSensitive())
                                    .isEquivalentTo(column)
                    ? Optional.of(bound)
                    : Optional.empty();
        } catch (ValidationException | IllegalArgumentException notOfBoth) {
            return Optional.empty();
        }
    }
}
