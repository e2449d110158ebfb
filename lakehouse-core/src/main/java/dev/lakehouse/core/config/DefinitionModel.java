package dev.lakehouse.core.config;

import static dev.lakehouse.core.config.Model.ANY_TEXT;
import static dev.lakehouse.core.config.Model.TEXT;
import static dev.lakehouse.core.config.Shape.block;
import static dev.lakehouse.core.config.Shape.matching;
import static dev.lakehouse.core.config.Shape.oneOf;
import static dev.lakehouse.core.config.Shape.optional;
import static dev.lakehouse.core.config.Shape.required;

import java.util.ArrayList;
import java.util.List;

/** What a table's definition may hold. */
final class DefinitionModel {
    private static final Shape TEXTS = new Shape.ListOf(TEXT);
    private static final Shape COUNT = matching("\\d{1,18}", "a whole number");

    private static final Shape RULE = block(
            optional("expect", TEXT),
            optional("otherwise", oneOf("fail", "warn", "drop")),
            optional("quarantine", TEXT),
            optional("unique", TEXTS),
            optional(
                    "fresh",
                    block(
                            required("column", TEXT),
                            required("within", matching(Periods.PATTERN, "a time such as 1d, 12h or 30m")))),
            optional("volume", block(optional("least", COUNT), optional("most", COUNT))));

    static final Shape.Block TABLE = block(
            required("name", TEXT),
            optional("key", TEXTS),
            optional("partitionBy", TEXTS),
            optional("sortBy", TEXTS),
            optional("formatVersion", new Shape.Whole(2, 3)),
            optional("properties", new Shape.Dictionary(ANY_TEXT)),
            optional("quality", new Shape.Dictionary(RULE)));

    static final Shape YAML = TABLE.and(List.of(required("columns", columns())));

    private DefinitionModel() {}

    private static Shape columns() {
        // The shape holds itself, so its list is filled afterwards.
        List<Shape.Field> fields = new ArrayList<>();
        Shape columns = new Shape.ListOf(new Shape.Block(fields));
        fields.addAll(List.of(
                required("name", TEXT),
                required("type", TEXT),
                optional("required", oneOf("true", "false")),
                optional("doc", ANY_TEXT),
                optional("renamedFrom", TEXT),
                optional("tags", TEXTS),
                optional("columns", columns)));
        return columns;
    }
}
