package dev.lakehouse.duckdb.engine;

import dev.lakehouse.core.sql.syntax.SqlText;
import dev.lakehouse.core.sql.syntax.SqlTypes;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** Writes the expressions that bring a result's columns into the forms that {@link ChunkReader} reads. */
final class Transport {
    private Transport() {}

    /** Tells whether a column, whose type DuckDB names so, can be read as it is. */
    static boolean isReady(String name, Type wanted) {
        return SqlTypes.isNameOf(name, wanted) && !hasVariant(wanted);
    }

    static String select(String query, Schema wanted) {
        List<NestedField> columns = wanted.columns();
        return IntStream.range(0, columns.size())
                .mapToObj(i -> unpack(
                        "CAST(#" + (i + 1) + " AS "
                                + SqlTypes.sql(columns.get(i).type()) + ")",
                        columns.get(i).type(),
                        0))
                .collect(Collectors.joining(", ", "SELECT ", " FROM (" + query + ")"));
    }

    private static boolean hasVariant(Type type) {
        return type.isVariantType()
                || (type.isNestedType()
                        && type.asNestedType().fields().stream().anyMatch(field -> hasVariant(field.type())));
    }

    /** Turns each variant into its metadata followed by its value, as vectors hold it. */
    private static String unpack(String value, Type type, int depth) {
        if (!hasVariant(type)) {
            return value;
        }
        String unpacked = switch (type.typeId()) {
            case LIST -> each(value, type.asListType().elementType(), depth);
            case MAP ->
                "map(" + each("map_keys(" + value + ")", type.asMapType().keyType(), depth) + ", "
                        + each("map_values(" + value + ")", type.asMapType().valueType(), depth) + ")";
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> SqlText.name(field.name()) + " := "
                                + unpack("(" + value + ")." + SqlText.name(field.name()), field.type(), depth))
                        .collect(Collectors.joining(", ", "struct_pack(", ")"));
            default -> {
                String halves =
                        "(CAST(variant_to_parquet_variant(" + value + ") AS STRUCT(metadata BLOB, value BLOB)))";
                yield halves + ".metadata || " + halves + ".value";
            }
        };
        return "CASE WHEN " + value + " IS NOT NULL THEN " + unpacked + " END";
    }

    private static String each(String list, Type element, int depth) {
        String name = "element" + depth;
        return "list_transform(" + list + ", lambda " + name + ": " + unpack(name, element, depth + 1) + ")";
    }
}
