package dev.lakehouse.spark.sql;

import dev.lakehouse.core.column.IcebergValues;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.mapping.Conformer;
import dev.lakehouse.spark.text.SparkText;
import dev.lakehouse.spark.text.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.NestedField;

/** Writes the expressions that go into a table's columns. Spark would round a number that does not fit, so they make it fail instead. */
final class Assignment {
    /** These do not give the same twice. */
    private static final Pattern RANDOM =
            Pattern.compile("(?i)\\b(rand|random|randn|randstr|uniform|uuid|shuffle)`?\\s*\\(");

    private Assignment() {}

    /** Returns a value for each of a table's columns, from those of a query that go by their names, unless Spark cannot convert one as a write does. */
    static Optional<String> ofColumns(Schema given, Schema table) {
        var unusedButChecksTheNames =
                new Conformer(SparkTypes.portable(given.asStruct()).asStructType(), table.asStruct(), "");
        List<String> values = new ArrayList<>(table.columns().stream()
                .map(column -> SparkText.value(IcebergValues.toVector(column.type(), column.writeDefault())
                        .get(0)))
                .toList());
        Names names = Names.of(table.asStruct());
        for (int i = 0; i < given.columns().size(); i++) {
            Type type = given.columns().get(i).type();
            int position = names.require(given.columns().get(i).name());
            NestedField column = table.columns().get(position);
            if (!converts(type, column.type())) {
                return Optional.empty();
            }
            String value = SparkRows.columnAt(i);
            boolean fits =
                    type.typeId() == Type.TypeID.UNKNOWN || SparkTypes.sql(type).equals(SparkTypes.sql(column.type()));
            values.set(position, fits ? value : unrounded(value, column));
        }
        return Optional.of(IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i) + " AS "
                        + SparkText.name(table.columns().get(i).name()))
                .collect(Collectors.joining(", ")));
    }

    private static boolean converts(Type from, Type to) {
        if (from.typeId() == to.typeId() && to.isNestedType()) {
            List<NestedField> given = from.asNestedType().fields();
            List<NestedField> wanted = to.asNestedType().fields();
            return given.size() == wanted.size()
                    && IntStream.range(0, given.size())
                            .allMatch(i ->
                                    given.get(i).name().equals(wanted.get(i).name())
                                            && converts(
                                                    given.get(i).type(),
                                                    wanted.get(i).type()));
        }
        return from.equals(to)
                || from.typeId() == Type.TypeID.UNKNOWN
                || (isExact(to) && isExact(from))
                || (to.typeId() == Type.TypeID.DOUBLE
                        && (from.typeId() == Type.TypeID.FLOAT || from.typeId() == Type.TypeID.INTEGER))
                || (to.typeId() == Type.TypeID.UUID && from.typeId() == Type.TypeID.STRING);
    }

    /** Returns what to assign to a column for an expression of any type. */
    static String of(String expression, NestedField column) {
        if (expression.equalsIgnoreCase("null")) {
            return expression;
        }
        String value = "(" + expression + ")";
        return switch (column.type().typeId()) {
            case BOOLEAN, DATE, TIMESTAMP, FLOAT, DOUBLE, VARIANT ->
                "CAST(" + value + " AS " + SparkTypes.sql(column.type()) + ")";
            // A lambda has it worked out once, and cannot take a subquery.
            default ->
                RANDOM.matcher(expression).find() && !rounds("v", column.type()).isEmpty()
                        ? "transform(array(" + value + "), v -> " + unrounded("v", column) + ")[0]"
                        : unrounded(value, column);
        };
    }

    private static String unrounded(String value, NestedField column) {
        String rounds = rounds(value, column.type());
        return rounds.isEmpty()
                ? value
                : "if(%s, raise_error(concat(%s, CAST(%s AS STRING), %s)), %3$s)"
                        .formatted(
                                rounds,
                                SparkText.text(
                                        "Column '" + column.name() + "' is " + column.type() + ", and cannot hold "),
                                value,
                                SparkText.text(" without rounding. Nothing was committed."));
    }

    /** Returns the condition under which a type would round a value, or nothing if it never would. */
    private static String rounds(String value, Type type) {
        if (isExact(type)) {
            return "%1$s <> round(%1$s, %2$s)"
                    .formatted(value, type instanceof DecimalType decimal ? decimal.scale() : 0);
        }
        Stream<String> parts = switch (type.typeId()) {
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> rounds(value + "." + SparkText.name(field.name()), field.type()));
            case LIST -> Stream.of(roundsAny(value, type.asListType().elementType()));
            case MAP ->
                Stream.of(
                        roundsAny("map_keys(" + value + ")", type.asMapType().keyType()),
                        roundsAny("map_values(" + value + ")", type.asMapType().valueType()));
            default -> Stream.empty();
        };
        return parts.filter(part -> !part.isEmpty()).collect(Collectors.joining(" OR "));
    }

    private static String roundsAny(String list, Type element) {
        String rounds = rounds("item", element);
        return rounds.isEmpty() ? "" : "exists(" + list + ", item -> " + rounds + ")";
    }

    private static boolean isExact(Type type) {
        return type.typeId() == Type.TypeID.INTEGER
                || type.typeId() == Type.TypeID.LONG
                || type.typeId() == Type.TypeID.DECIMAL;
    }
}
