package dev.lakehouse.core.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Schemas of every type of format version 2. The first column, {@code id}, numbers the rows. */
public final class RandomSchemas {
    /** Each physical form of decimal is here. */
    public static final List<Type> PRIMITIVES = List.of(
            Types.BooleanType.get(),
            Types.IntegerType.get(),
            Types.LongType.get(),
            Types.FloatType.get(),
            Types.DoubleType.get(),
            Types.DecimalType.of(9, 2),
            Types.DecimalType.of(18, 6),
            Types.DecimalType.of(38, 10),
            Types.DateType.get(),
            Types.TimeType.get(),
            Types.TimestampType.withoutZone(),
            Types.TimestampType.withZone(),
            Types.StringType.get(),
            Types.UUIDType.get(),
            Types.FixedType.ofLength(5),
            Types.BinaryType.get());

    public static final NestedField ID = NestedField.required(1, "id", Types.LongType.get());

    private static final List<String> NAMES = List.of(
            "a.b",
            "a b",
            "a\"b",
            "1x",
            "select",
            "it's",
            "50%",
            "größe",
            "名前",
            "TITLE",
            "title",
            "list",
            "array",
            "x",
            "placedAt",
            "placed_at",
            "key_value");

    private final Dice dice;
    private int lastId = ID.fieldId();

    private RandomSchemas(Dice dice) {
        this.dice = dice;
    }

    static Schema next(Dice dice) {
        List<NestedField> columns = new ArrayList<>(List.of(ID));
        columns.addAll(new RandomSchemas(dice).fields(1 + dice.nextInt(7), dice.nextInt(5)));
        return new Schema(columns);
    }

    private List<NestedField> fields(int count, int depth) {
        List<String> names = new ArrayList<>(NAMES);
        Collections.shuffle(names, dice);
        return names.subList(0, count).stream()
                .map(name -> NestedField.builder()
                        .withId(nextId())
                        .withName(name)
                        .isOptional(!dice.oneIn(4))
                        .ofType(type(depth))
                        .build())
                .toList();
    }

    private Type type(int depth) {
        return switch (depth == 0 ? -1 : dice.nextInt(7)) {
            case 0, 1 -> StructType.of(fields(1 + dice.nextInt(3), depth - 1));
            case 2 ->
                dice.nextBoolean()
                        ? Types.ListType.ofOptional(nextId(), type(depth - 1))
                        : Types.ListType.ofRequired(nextId(), type(depth - 1));
            case 3 ->
                dice.nextBoolean()
                        ? Types.MapType.ofOptional(nextId(), nextId(), primitive(), type(depth - 1))
                        : Types.MapType.ofRequired(nextId(), nextId(), type(Math.min(1, depth - 1)), type(depth - 1));
            default -> primitive();
        };
    }

    private Type primitive() {
        int digits = 1 + dice.nextInt(38);
        return switch (dice.nextInt(20)) {
            case 0 -> Types.DecimalType.of(digits, dice.nextInt(digits + 1));
            case 1 -> Types.FixedType.ofLength(digits);
            case 2, 3 -> Types.StringType.get();
            default -> dice.pick(PRIMITIVES);
        };
    }

    private int nextId() {
        return ++lastId;
    }
}
