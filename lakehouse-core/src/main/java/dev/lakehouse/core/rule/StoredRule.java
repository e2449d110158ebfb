package dev.lakehouse.core.rule;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakehouse.Filter;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.QualityRule;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.column.TableKeys;
import dev.lakehouse.core.column.Times;
import dev.lakehouse.core.filter.Condition;
import dev.lakehouse.core.filter.FilterJson;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.restriction.FieldFilters;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.PropertyUtil;

/** A quality rule as one table property, which names columns by their field ids. */
public record StoredRule(String name, JsonNode json) {
    private static final String PREFIX = "lakehouse.quality.";
    private static final Pattern NAME = Pattern.compile("[\\w-]{1,100}");

    /** Returns a table's rules, by name. */
    public static List<StoredRule> all(Map<String, String> properties) {
        return new TreeMap<>(PropertyUtil.propertiesWithPrefix(properties, PREFIX))
                .entrySet().stream()
                        .map(rule -> new StoredRule(
                                rule.getKey(),
                                Failures.translating(
                                        "read the table property " + PREFIX + rule.getKey(),
                                        () -> JsonUtil.parse(rule.getValue(), tree -> tree))))
                        .toList();
    }

    public static String propertyOf(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new InvalidInputException("The rule's name " + Display.brief(name)
                    + " has to have from 1 to 100 letters, digits, dashes and underscores.");
        }
        return PREFIX + name;
    }

    /** Checks a rule against a table's columns. */
    public static StoredRule of(QualityRule rule, Schema schema) {
        ObjectNode json = JsonUtil.mapper().createObjectNode();
        if (rule instanceof QualityRule.Expectation expectation) {
            json.put("rule", "expect")
                    .put("action", expectation.action().name())
                    .set("filter", FilterJson.write(FieldFilters.of(expectation.condition(), schema)));
            Optional.ofNullable(expectation.quarantine()).ifPresent(table -> json.put("quarantine", table));
        } else if (rule instanceof QualityRule.Unique unique) {
            ArrayNode ids = json.put("rule", "unique").putArray("columns");
            TableKeys.columns(schema, unique.columns()).forEach(column -> ids.add(column.fieldId()));
        } else if (rule instanceof QualityRule.Fresh fresh) {
            NestedField column = Names.field(schema.asStruct(), fresh.timeColumn());
            Times.checkDated(column, "Freshness");
            json.put("rule", "fresh")
                    .put("age", fresh.age().toString())
                    .putArray("columns")
                    .add(column.fieldId());
        } else if (rule instanceof QualityRule.Volume volume) {
            json.put("rule", "volume").put("least", volume.least()).put("most", volume.most());
        }
        return new StoredRule(rule.name(), json);
    }

    public boolean isExpectation() {
        return json.has("filter");
    }

    public List<Integer> columnIds() {
        return isExpectation()
                ? FieldFilters.idsIn(filter())
                : json.path("columns").valueStream().map(JsonNode::asInt).toList();
    }

    private Filter filter() {
        return FilterJson.read(json.path("filter"));
    }

    /** Returns an expectation's condition. Without one of its columns, it would drop every row. */
    public Condition bind(Schema schema) {
        checkColumns(schema);
        return FieldFilters.bind(filter(), List.of(schema));
    }

    public void checkColumns(Schema schema) {
        if (columnIds().stream().anyMatch(id -> schema.findField(id) == null)) {
            throw new InvalidInputException("The table has lost a column that its quality rule '" + name
                    + "' uses. Remove the rule, or set it again.");
        }
    }

    /** {@code schemas} give the columns their names, the first that has one. */
    public QualityRule toRule(List<Schema> schemas) {
        return Failures.translating("read the quality rule '" + name + "'", () -> {
            List<String> columns = columnIds().stream()
                    .map(id -> FieldFilters.nameOf(id, schemas))
                    .toList();
            return switch (json.path("rule").asText()) {
                case "expect" ->
                    new QualityRule.Expectation(
                            name,
                            FieldFilters.toSql(filter(), schemas),
                            QualityRule.Expectation.Action.valueOf(
                                    json.path("action").asText()),
                            json.path("quarantine").textValue());
                case "unique" -> new QualityRule.Unique(name, columns);
                case "fresh" ->
                    new QualityRule.Fresh(
                            name,
                            columns.get(0),
                            Duration.parse(json.path("age").asText()));
                case "volume" ->
                    new QualityRule.Volume(
                            name, json.path("least").asLong(), json.path("most").asLong());
                default ->
                    throw new UnsupportedFeatureException(
                            "The quality rule '" + name + "' is of a kind that this release does not know.");
            };
        });
    }
}
