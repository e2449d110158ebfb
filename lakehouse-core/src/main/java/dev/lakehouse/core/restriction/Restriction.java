package dev.lakehouse.core.restriction;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakehouse.Filter;
import dev.lakehouse.Mask;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.filter.RowMatcher;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.JsonUtil;

/**
 * What one principal may not see of one table.
 *
 * @param rowFilters {@link FieldFilters}, of which a row has to meet one, if there are any
 * @param masks by field id. The fields of a masked struct are masked too
 * @param hashKey the secret of {@link Mask#hash()}
 */
public record Restriction(List<Filter> rowFilters, Map<Integer, Mask> masks, String hashKey) {
    public static final Restriction NONE = new Restriction(List.of(), Map.of(), "");

    public boolean isNone() {
        return rowFilters.isEmpty() && masks.isEmpty();
    }

    /** Returns a schema in which a column that is seen as null may be null, and that has no key if a part of that is masked. */
    public Schema visible(Schema schema) {
        if (masks.isEmpty()) {
            return schema;
        }
        Set<Integer> key = schema.identifierFieldIds();
        return new Schema(
                schema.schemaId(),
                visible(schema.columns()),
                Collections.disjoint(key, masks.keySet()) ? key : Set.of());
    }

    private List<NestedField> visible(List<NestedField> fields) {
        return fields.stream()
                .map(field -> {
                    Mask mask = masks.get(field.fieldId());
                    NestedField seen = mask == null ? field : masked(field, mask);
                    return field.type() instanceof StructType struct
                            ? NestedField.from(seen)
                                    .ofType(StructType.of(visible(struct.fields())))
                                    .build()
                            : seen;
                })
                .toList();
    }

    /** An initial default is the true value of every older row. */
    private static NestedField masked(NestedField field, Mask mask) {
        return NestedField.builder()
                .withId(field.fieldId())
                .withName(field.name())
                .ofType(field.type())
                .withDoc(field.doc())
                .isOptional(field.isOptional() || Masking.givesNulls(mask, field))
                .build();
    }

    /**
     * Returns the condition on stored rows that they are visible, and that what is seen of them meets a user's condition.
     *
     * @param schemas those that field ids refer to; the first that has an id counts
     */
    public Condition govern(Condition users, List<Schema> schemas) {
        Condition onSeen = masks.isEmpty() ? users : onMaskedValues(users);
        return rowFilters.isEmpty()
                ? onSeen
                : Condition.join(
                        true,
                        List.of(
                                Condition.join(
                                        false,
                                        rowFilters.stream()
                                                .map(filter -> FieldFilters.bind(filter, schemas))
                                                .toList()),
                                onSeen));
    }

    /** No statistics answer a joint question, so the true values of a masked column prune nothing. */
    private Condition onMaskedValues(Condition condition) {
        if (condition instanceof Condition.Junction junction) {
            return Condition.join(
                    junction.all(),
                    junction.parts().stream().map(this::onMaskedValues).toList());
        }
        List<NestedField> inputs = condition.columns().toList();
        return inputs.stream().noneMatch(input -> masks.containsKey(input.fieldId()))
                ? condition
                : new Condition.Joint(
                        inputs,
                        (keep, stored) -> new RowMatcher(condition)
                                .matchingRows(keep, field -> seen(field, stored.get(inputs.indexOf(field)))));
    }

    /** Masks rows, whose columns have the types of a {@link #visible} schema. */
    public StructVector seen(StructVector rows) {
        return masks.isEmpty() ? rows : seen(rows.type().asStructType(), rows);
    }

    private StructVector seen(StructType type, StructVector stored) {
        Vector[] fields = new Vector[stored.fieldCount()];
        Arrays.setAll(fields, position -> seen(type.fields().get(position), stored.field(position)));
        return new StructVector(type, stored.size(), stored.nulls(), fields);
    }

    private Vector seen(NestedField field, Vector stored) {
        Mask mask = masks.get(field.fieldId());
        if (mask != null) {
            return Masking.apply(mask, field, stored, hashKey);
        }
        return field.type() instanceof StructType struct ? seen(struct, (StructVector) stored) : stored;
    }

    /** Returns a snapshot without its summary, which counts hidden rows and may name partitions. */
    public Snapshot seen(Snapshot snapshot) {
        if (isNone()) {
            return snapshot;
        }
        ObjectNode json = (ObjectNode) JsonUtil.parse(SnapshotParser.toJson(snapshot), tree -> tree);
        json.remove(List.of("first-row-id", "added-rows", "manifests"));
        if (json.get("summary") instanceof ObjectNode summary) {
            summary.retain("operation");
        }
        return SnapshotParser.fromJson(json.put("manifest-list", "hidden").toString());
    }

    @Override
    public String toString() {
        return rowFilters.size() + " row filters and " + masks.size() + " masks";
    }
}
