package dev.lakehouse.core.restriction;

import dev.lakehouse.Filter;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.filter.Binder;
import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.filter.SqlFilter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Filters that name columns by their field ids, and so hold through renames and never pass to a namesake. */
public final class FieldFilters {
    private static final String ID = "#";

    private FieldFilters() {}

    /** Checks a condition in SQL against a schema, and ties it to its fields. */
    public static Filter of(String condition, Schema schema) {
        Filter filter = SqlFilter.parse((Filter.Sql) Filter.sql(condition));
        Binder.bind(filter, schema.asStruct());
        return renamed(filter, name -> ID + Names.field(schema.asStruct(), name).fieldId());
    }

    /** Spells a filter with the names that the first schema to have each field gives it. */
    public static String toSql(Filter filter, List<Schema> schemas) {
        return renamed(filter, name -> nameOf(idIn(name), schemas)).toString();
    }

    public static String nameOf(int id, List<Schema> schemas) {
        return holding(id, schemas).map(schema -> schema.findColumnName(id)).orElse(ID + id);
    }

    /** Returns a filter that lets no row through once a column of it is dropped, since a rewritten file would have only nulls for that. */
    public static Filter whileIn(Schema current, Filter filter) {
        return namesIn(filter).stream().allMatch(name -> current.findField(idIn(name)) != null)
                ? filter
                : new Filter.Not(Filter.all());
    }

    public static List<Integer> idsIn(Filter filter) {
        return namesIn(filter).stream().map(FieldFilters::idIn).toList();
    }

    private static Set<String> namesIn(Filter filter) {
        Set<String> names = new LinkedHashSet<>();
        renamed(filter, name -> {
            names.add(name);
            return name;
        });
        return names;
    }

    public static Condition bind(Filter filter, List<Schema> schemas) {
        Set<String> names = namesIn(filter);
        List<NestedField> fields = names.stream()
                .flatMap(name -> holding(idIn(name), schemas).stream()
                        .map(schema -> NestedField.from(schema.findField(idIn(name)))
                                .withName(name)
                                .asOptional()
                                .build()))
                .toList();
        return fields.size() < names.size() ? Condition.of(false) : Binder.bind(filter, StructType.of(fields));
    }

    private static Optional<Schema> holding(int id, List<Schema> schemas) {
        return schemas.stream().filter(schema -> schema.findField(id) != null).findFirst();
    }

    private static int idIn(String name) {
        return Integer.parseInt(name.substring(ID.length()));
    }

    private static Filter renamed(Filter filter, UnaryOperator<String> name) {
        if (filter instanceof Filter.Comparison test) {
            return new Filter.Comparison(
                    name.apply(test.column()),
                    test.operator(),
                    test.value() instanceof Filter.ColumnRef other
                            ? Filter.col(name.apply(other.name()))
                            : test.value());
        } else if (filter instanceof Filter.In test) {
            return new Filter.In(name.apply(test.column()), test.values());
        } else if (filter instanceof Filter.IsNull test) {
            return new Filter.IsNull(name.apply(test.column()));
        } else if (filter instanceof Filter.Like test) {
            return new Filter.Like(name.apply(test.column()), test.pattern());
        } else if (filter instanceof Filter.Not not) {
            return new Filter.Not(renamed(not.filter(), name));
        } else if (filter instanceof Filter.And and) {
            return new Filter.And(
                    and.filters().stream().map(part -> renamed(part, name)).toList());
        }
        return new Filter.Or(((Filter.Or) filter)
                .filters().stream().map(part -> renamed(part, name)).toList());
    }
}
