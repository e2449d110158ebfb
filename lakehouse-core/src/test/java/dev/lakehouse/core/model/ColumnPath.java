package dev.lakehouse.core.model;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** A column, or a field that has only structs above it. */
public record ColumnPath(List<String> names, NestedField field) {
    public static List<ColumnPath> all(Schema schema) {
        return below(List.of(), schema.asStruct()).toList();
    }

    public static List<ColumnPath> primitives(Schema schema) {
        return all(schema).stream()
                .filter(path -> path.type().isPrimitiveType())
                .toList();
    }

    private static Stream<ColumnPath> below(List<String> parent, StructType struct) {
        return struct.fields().stream().flatMap(field -> {
            List<String> names =
                    Stream.concat(parent.stream(), Stream.of(field.name())).toList();
            return Stream.concat(
                    Stream.of(new ColumnPath(names, field)),
                    field.type() instanceof StructType inner ? below(names, inner) : Stream.empty());
        });
    }

    public String name() {
        return String.join(".", names);
    }

    public Type type() {
        return field.type();
    }

    String sql() {
        return names.stream()
                .map(name -> '"' + name.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining("."));
    }

    public Object in(Map<String, Object> row) {
        Object value = row;
        for (String name : names) {
            value = value == null ? null : ((Map<?, ?>) value).get(name);
        }
        return value;
    }
}
