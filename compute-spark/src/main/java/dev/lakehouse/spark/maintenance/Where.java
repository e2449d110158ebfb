package dev.lakehouse.spark.maintenance;

import dev.lakehouse.Filter;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.filter.SqlFilter;
import dev.lakehouse.core.filter.TextValues;
import dev.lakehouse.spark.text.SparkText;
import dev.lakehouse.spark.text.SparkTypes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Says a filter as a condition that chooses files. What Iceberg cannot judge files by becomes true, so more files may be chosen, and never fewer. */
record Where(Schema schema) {
    private static final Set<Type.TypeID> JUDGED = Set.of(
            Type.TypeID.BOOLEAN,
            Type.TypeID.INTEGER,
            Type.TypeID.LONG,
            Type.TypeID.DECIMAL,
            Type.TypeID.DATE,
            Type.TypeID.TIMESTAMP,
            Type.TypeID.STRING);
    private static final Pattern PREFIX = Pattern.compile("[^%_\\\\]+%");
    private static final String ANY = "true";

    String sql(Filter filter, boolean negated) {
        if (filter instanceof Filter.Sql text) {
            return sql(SqlFilter.parse(text), negated);
        } else if (filter instanceof Filter.Not not) {
            return sql(not.filter(), !negated);
        } else if (filter instanceof Filter.And and) {
            return join(and.filters(), !negated, negated);
        } else if (filter instanceof Filter.Or or) {
            return join(or.filters(), negated, negated);
        }
        return test(filter).map(test -> negated ? "NOT (" + test + ")" : test).orElse(ANY);
    }

    private String join(List<Filter> parts, boolean all, boolean negated) {
        return parts.isEmpty()
                ? String.valueOf(all)
                : parts.stream()
                        .map(part -> sql(part, negated))
                        .collect(Collectors.joining(all ? " AND " : " OR ", "(", ")"));
    }

    private Optional<String> test(Filter filter) {
        if (filter instanceof Filter.Comparison comparison) {
            return value(comparison.column(), comparison.value())
                    .map(value -> name(comparison.column()) + " "
                            + comparison.operator().symbol() + " " + value);
        } else if (filter instanceof Filter.In in && !in.values().isEmpty()) {
            List<String> values = in.values().stream()
                    .flatMap(value -> value(in.column(), value).stream())
                    .toList();
            return Optional.of(name(in.column()) + " IN (" + String.join(", ", values) + ")")
                    .filter(any -> values.size() == in.values().size());
        } else if (filter instanceof Filter.IsNull isNull
                && column(isNull.column()).type().isPrimitiveType()) {
            return Optional.of(name(isNull.column()) + " IS NULL");
        } else if (filter instanceof Filter.Like like
                && PREFIX.matcher(like.pattern()).matches()) {
            return Optional.of(name(like.column()) + " LIKE " + SparkText.text(like.pattern()));
        }
        return Optional.empty();
    }

    /** Returns a value in its column's own type, if that can hold it. */
    private Optional<String> value(String name, @Nullable Object value) {
        NestedField column = column(name);
        return value == null
                        || value instanceof Filter.ColumnRef
                        || !JUDGED.contains(column.type().typeId())
                ? Optional.empty()
                : Optional.ofNullable(TextValues.parse(column, TextValues.textOf(value)))
                        .map(held ->
                                "CAST(" + SparkText.value(held.get(0)) + " AS " + SparkTypes.sql(column.type()) + ")");
    }

    private NestedField column(String name) {
        return Names.field(schema.asStruct(), name);
    }

    private String name(String column) {
        return SparkText.column(schema, column(column).fieldId());
    }
}
