package dev.lakehouse.core.parquet.write;

import org.apache.iceberg.Schema;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** Undoes the escapes that Iceberg puts into the names of Parquet fields, as in {@code a_x20b}. */
final class RealNames {
    private RealNames() {}

    static MessageType of(MessageType escaped, Schema schema) {
        return new MessageType(escaped.getName(), fields(escaped, schema));
    }

    private static Type[] fields(GroupType group, Schema schema) {
        return group.getFields().stream().map(field -> renamed(field, schema)).toArray(Type[]::new);
    }

    private static Type renamed(Type field, Schema schema) {
        if (field.getId() == null) {
            return field.isPrimitive() ? field : field.asGroupType().withNewFields(fields(field.asGroupType(), schema));
        }
        int id = field.getId().intValue();
        String name = schema.findField(id).name();
        return field.isPrimitive()
                ? Types.primitive(field.asPrimitiveType().getPrimitiveTypeName(), field.getRepetition())
                        .length(field.asPrimitiveType().getTypeLength())
                        .as(field.getLogicalTypeAnnotation())
                        .id(id)
                        .named(name)
                : Types.buildGroup(field.getRepetition())
                        .addFields(fields(field.asGroupType(), schema))
                        .as(field.getLogicalTypeAnnotation())
                        .id(id)
                        .named(name);
    }
}
