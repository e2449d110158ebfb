package dev.lakehouse.core.change;

import dev.lakehouse.Commit;
import dev.lakehouse.CommitConflictException;
import dev.lakehouse.Filter;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.TableKeys;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.write.Source;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** A merge, or an upsert, which is a merge that replaces and inserts. The source is read once, however often it is tried. */
public final class MergeRows {
    /** The source's fields get ids from here on, far above any of a table's. */
    private static final int FIRST_SOURCE_ID = 1 << 30;

    private MergeRows() {}

    public static Commit upsert(Changing call, Source source, List<String> keyNames) {
        List<Clause> clauses = List.of(
                new Clause(Clause.Kind.MATCHED, Filter.all(), Clause.Values.OF_SOURCE),
                new Clause(Clause.Kind.ONLY_IN_SOURCE, Filter.all(), Clause.Values.OF_SOURCE));
        return run(call, "upsert into", source, call.target().schema().asStruct(), key(call, keyNames), clauses, true);
    }

    static Commit merge(Changing call, Source source, List<String> keyNames, List<Clause> clauses) {
        StructType table = call.target().schema().asStruct();
        StructType given = source.columns(table);
        Names names = Names.of(table);

        // An empty source does not tell its columns, and no clause about its rows can apply.
        List<Clause> applicable = clauses.stream()
                .filter(clause -> !given.fields().isEmpty() || clause.kind() == Clause.Kind.ONLY_IN_TARGET)
                .toList();
        List<NestedField> columns = (given.fields().isEmpty() ? table : given)
                .fields().stream()
                        .map(column -> names.find(column.name()) < 0
                                ? column
                                : table.fields().get(names.find(column.name())))
                        .map(NestedField::asOptional)
                        .toList();
        return run(call, "merge into", source, StructType.of(columns), key(call, keyNames), applicable, false);
    }

    private static List<NestedField> key(Changing call, List<String> names) {
        List<NestedField> key = TableKeys.columns(call.target().schema(), names);
        if (key.isEmpty()) {
            throw new InvalidInputException(
                    "Table " + call.target().table().name() + " has no key. Name the columns to match rows by.");
        }
        return key;
    }

    private static Commit run(
            Changing call,
            String verb,
            Source source,
            StructType columns,
            List<NestedField> key,
            List<Clause> clauses,
            boolean oneRowPerKey) {
        Schema schema = sourceSchema(columns, key);
        List<NestedField> sourceKey = key.stream()
                .map(column -> Names.field(schema.asStruct(), column.name()))
                .toList();
        try (Cursor<StructVector> batches = call.target().read(verb, source.open(schema));
                KeyedSource rows = KeyedSource.read(call.writes().workers(), schema.asStruct(), sourceKey, batches)) {
            return call.commit(verb, table -> {
                checkUnchanged(call.target().schema(), table.metadata().schema());
                return new Join(call, table, key, rows, clauses, oneRowPerKey).run();
            });
        }
    }

    static StructType withSourceIds(StructType columns) {
        AtomicInteger ids = new AtomicInteger(FIRST_SOURCE_ID);
        return TypeUtil.assignFreshIds(columns, ids::incrementAndGet).asStructType();
    }

    /** The key becomes required, so that a null in it is refused as any other missing value is. */
    private static Schema sourceSchema(StructType columns, List<NestedField> key) {
        Schema schema = new Schema(withSourceIds(columns).fields());
        try {
            return new Schema(TableKeys.withKey(
                            schema, key.stream().map(NestedField::name).toList())
                    .columns());
        } catch (InvalidInputException e) {
            throw new InvalidInputException("The source lacks a column of the key. " + e.getMessage(), e);
        }
    }

    /** The source has been bound to the columns by name and type. More columns, or other documentation, do no harm. */
    private static void checkUnchanged(Schema first, Schema latest) {
        first.idToName().forEach((id, name) -> {
            Type type = first.findType(id);
            if (!name.equals(latest.findColumnName(id))
                    || (type.isPrimitiveType() && !type.equals(latest.findType(id)))) {
                throw new CommitConflictException("Another writer changed the column '" + name
                        + "' while rows were being merged. Nothing was committed.");
            }
        });
    }
}
