package dev.lakehouse.interop;

import dev.lakehouse.core.model.Dice;
import dev.lakehouse.core.model.RandomSchemas;
import dev.lakehouse.core.model.RandomTable;
import dev.lakehouse.core.model.RandomValues;
import dev.lakehouse.core.model.RandomValues.Reach;
import dev.lakehouse.core.model.RandomValues.Spread;
import dev.lakehouse.core.model.RandomValues.Style;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StringType;
import org.apache.iceberg.types.Types.StructType;

/** Makes tables that hold, in several ways, each primitive type that an engine knows. */
final class EveryType {
    private static final double SOME_NULLS = 0.2;

    private final List<Type> types;
    private final Reach reach;
    private final Map<Integer, Double> nullShares = new HashMap<>();
    private int lastId = RandomSchemas.ID.fieldId();

    EveryType(List<Type> types, Reach reach) {
        this.types = types;
        this.reach = reach;
    }

    /** Has each type required, and optional with no, some, mostly and only nulls. */
    RandomTable flat(Spread spread, int rowCount, Map<String, String> properties) {
        List<NestedField> columns = new ArrayList<>(List.of(RandomSchemas.ID));
        for (Type type : types) {
            columns.add(field(type).asRequired());
            for (double nullShare : List.of(0.0, SOME_NULLS, 0.995, 1.0)) {
                columns.add(field(type));
                nullShares.put(lastId, nullShare);
            }
        }
        return fill(new Schema(columns), spread, rowCount, properties);
    }

    /** Has each type in a struct, in a list, and at the bottom of a map of lists of structs. */
    RandomTable nested(Spread spread, int rowCount, Map<String, String> properties) {
        List<NestedField> columns = new ArrayList<>(List.of(RandomSchemas.ID));
        for (Type type : types) {
            columns.add(field(StructType.of(field(type))));
            columns.add(field(ListType.ofOptional(nextId(), type)));
            Type structs = ListType.ofOptional(nextId(), StructType.of(field(type)));
            columns.add(field(MapType.ofOptional(nextId(), nextId(), StringType.get(), structs)));
        }
        return fill(new Schema(columns), spread, rowCount, properties);
    }

    private NestedField field(Type type) {
        lastId++;
        return NestedField.optional(lastId, type.toString().replaceFirst("\\W.*", "") + "_" + lastId, type);
    }

    private RandomTable fill(Schema schema, Spread spread, int rowCount, Map<String, String> properties) {
        RandomValues values = new RandomValues(
                new Dice(spread.name().hashCode()),
                field -> new Style(spread, nullShares.getOrDefault(field.fieldId(), SOME_NULLS), reach));
        return new RandomTable(schema, List.of(), List.of(), properties, values.rows(schema, rowCount));
    }

    private int nextId() {
        return ++lastId;
    }
}
