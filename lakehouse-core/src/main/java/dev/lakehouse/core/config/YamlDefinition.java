package dev.lakehouse.core.config;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.sql.syntax.SqlTypes;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Reads the columns of a definition in YAML. */
final class YamlDefinition {
    /** The word that stands for a column's own {@code columns}, alone or as a list's elements or a map's values. */
    private static final Pattern BARE_STRUCT = Pattern.compile("(?i)\\bstruct(?=[\\s>)\\[\\]]*$)");

    private final Checker checker;
    private final Mistakes mistakes;
    private final SqlTypes types = SqlTypes.ofColumns();
    private final Map<String, List<String>> formerNames = new HashMap<>();
    private final Map<String, Node> tags = new LinkedHashMap<>();
    private boolean isWhole = true;

    YamlDefinition(Checker checker) {
        this.checker = checker;
        this.mistakes = checker.mistakes();
    }

    Optional<DefinitionReader.Source> read(Path path) {
        YamlFile file = YamlFile.read(path);
        mistakes.addAll(file.mistakes());
        if (!file.isWhole()) {
            return Optional.empty();
        } else if (file.documents().size() != 1) {
            mistakes.add(
                    Node.startOf(path),
                    "The file has to define one table, and has "
                            + file.documents().size() + " documents.");
            return Optional.empty();
        }
        Node table = checker.check(file.documents().get(0), DefinitionModel.YAML);
        StructType columns = struct(table.get("columns"), "");
        Optional<Schema> schema =
                isWhole ? mistakes.attempt(table.get("columns"), () -> new Schema(columns.fields())) : Optional.empty();
        return Optional.of(new DefinitionReader.Source(table, schema, formerNames, tags));
    }

    private StructType struct(Node columns, String prefix) {
        if (columns.items().isEmpty() && !columns.isRefused()) {
            mistakes.refuse(columns, "needs at least one column.");
        }
        List<NestedField> fields = new ArrayList<>();
        for (Node column : columns.items()) {
            Optional<String> name = column.get("name").text();
            if (name.isPresent() && Names.of(StructType.of(fields)).find(name.get()) >= 0) {
                mistakes.refuse(
                        column.get("name"), "is that of an earlier column, or differs only in case or underscores.");
            } else {
                name.flatMap(own -> field(column, own, prefix + own)).ifPresent(fields::add);
            }
        }
        isWhole &= !fields.isEmpty() && fields.size() == columns.items().size();
        return StructType.of(fields);
    }

    private Optional<NestedField> field(Node column, String name, String path) {
        column.get("renamedFrom").text().ifPresent(former -> formerNames.put(path, List.of(former)));
        if (column.get("tags").isGiven()) {
            tags.put(path, column.get("tags"));
        }
        return column.get("type")
                .text()
                .flatMap(text -> mistakes.attempt(column.get("type"), () -> type(text, column.get("columns"), path)))
                .map(type -> NestedField.builder()
                        .withId(types.nextId())
                        .withName(name)
                        .ofType(type)
                        .isOptional(!column.get("required").is("true"))
                        .withDoc(column.get("doc").text().orElse(null))
                        .build());
    }

    private Type type(String text, Node columns, String path) {
        if (BARE_STRUCT.matcher(text).find() != columns.isGiven()) {
            throw new InvalidInputException(
                    "The key 'columns' goes with the types struct, list<struct> and map<..., struct>, and each needs the other.");
        }
        Tokens tokens = Tokens.of(BARE_STRUCT.matcher(text).replaceFirst("struct<placeholder int>"));
        Type type = types.read(tokens);
        tokens.expectEnd();
        return columns.isGiven() ? filled(type, columns, path) : type;
    }

    private Type filled(Type type, Node columns, String path) {
        if (type instanceof ListType list) {
            return ListType.ofOptional(list.elementId(), filled(list.elementType(), columns, path + ".element"));
        } else if (type instanceof MapType map) {
            return MapType.ofOptional(
                    map.keyId(), map.valueId(), map.keyType(), filled(map.valueType(), columns, path + ".value"));
        } else if (type.asStructType().field("placeholder") == null) {
            throw new InvalidInputException("A struct has its fields either in brackets or under 'columns'.");
        }
        return struct(columns, path + ".");
    }
}
