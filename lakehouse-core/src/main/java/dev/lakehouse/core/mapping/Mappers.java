package dev.lakehouse.core.mapping;

import com.github.benmanes.caffeine.cache.Cache;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Caches;
import dev.lakehouse.core.flow.Workers;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Binds Java classes to schemas, and remembers the bindings so that the JIT's work on them is not lost. */
public final class Mappers {
    private static final int MAX_BINDINGS = 500;

    private final Workers workers;
    private final Cache<List<Object>, Getter> getters = Caches.of(MAX_BINDINGS, getter -> 1);
    private final Cache<StructType, ObjectBatches> converters = Caches.of(MAX_BINDINGS, converter -> 1);

    /** Makes one object from a row of a batch. */
    public interface RowMapper<T> {
        /** {@code rowsBefore} counts the rows of earlier batches, for errors. */
        T map(StructVector batch, int row, long rowsBefore);
    }

    public Mappers(Workers workers) {
        this.workers = workers;
    }

    public BatchSource toBatches(Schema schema, Iterable<?> objects) {
        return converters
                .get(schema.asStruct(), struct -> new ObjectBatches(schema, workers))
                .of(objects);
    }

    /** A single column may be read as its own value, which is null where the column is. */
    @SuppressWarnings({"unchecked", "NullAway"}) // The getter was chosen for this class.
    public <T> RowMapper<T> toObjects(StructType struct, Class<T> type) {
        Getter getter = getters.get(List.of(struct, type), key -> rowGetter(struct, type));
        return (batch, row, rowsBefore) -> {
            try {
                return (T) getter.get(batch, row);
            } catch (Misfit misfit) {
                throw new InvalidInputException(misfit.at(row).describeInRow(rowsBefore));
            }
        };
    }

    @SuppressWarnings("unchecked") // The getter was chosen for this class.
    public <T> @Nullable T toValue(NestedField field, Vector column, int row, Class<T> type) {
        try {
            return (T) getters.get(List.of(field, type), key -> Getters.of(field.name(), field.type(), type))
                    .get(column, row);
        } catch (Misfit misfit) {
            throw new InvalidInputException(misfit.describe("This row"));
        }
    }

    private static Getter rowGetter(StructType struct, Class<?> type) {
        if (type == Map.class) {
            return Vector::get;
        }
        NestedField first = struct.fields().get(0);
        boolean oneValue = struct.fields().size() == 1
                && (!Shape.describes(type) || (first.type().isStructType() && !hasProperty(type, first.name())));
        if (!oneValue) {
            return ObjectGetter.of("", struct, type);
        }
        Getter value = Getters.of(first.name(), first.type(), type);
        return (batch, row) -> value.get(((StructVector) batch).field(0), row);
    }

    private static boolean hasProperty(Class<?> type, String name) {
        return new Names(Shape.of(type).properties().stream()
                                .map(Shape.Property::name)
                                .toList())
                        .find(name)
                >= 0;
    }
}
