package dev.lakehouse.core.governance;

import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** The columns that rules can name. */
final class Columns {
    private Columns() {}

    /** Returns a struct's fields and those of the structs in it, each named by its path. */
    static Stream<NestedField> of(StructType struct, String prefix) {
        return struct.fields().stream()
                .flatMap(field -> Stream.concat(
                        Stream.of(NestedField.from(field)
                                .withName(prefix + field.name())
                                .build()),
                        field.type() instanceof StructType inner
                                ? of(inner, prefix + field.name() + ".")
                                : Stream.empty()));
    }
}
