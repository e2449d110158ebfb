package dev.lakehouse.spark.maintenance;

import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.maintenance.rewrite.Compact;
import dev.lakehouse.core.partition.Terms;
import dev.lakehouse.spark.text.SparkText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;

/** Says a compaction's options as {@code rewrite_data_files} takes them. */
final class CompactionArguments {
    private static final Set<Type.TypeID> WITHOUT_Z_ORDER = Set.of(Type.TypeID.DECIMAL);

    private CompactionArguments() {}

    /** Iceberg matches equality deletes to files by bounds that it misjudges for UUIDs, and would bring their rows back. */
    static boolean suitSpark(Compact options, Subject subject) {
        Schema schema = subject.metadata().schema();
        return subject.deleteFiles().stream()
                        .flatMap(file ->
                                Stream.ofNullable(file.equalityFieldIds()).flatMap(List::stream))
                        .map(schema::findType)
                        .noneMatch(type ->
                                type == null || type.typeId() == Type.TypeID.UUID || LongVector.isFloating(type))
                && options.zOrderBy().stream()
                        .map(name -> Names.field(schema.asStruct(), name))
                        .allMatch(column -> schema.asStruct().field(column.fieldId()) != null
                                && column.name().matches("\\w+")
                                && !WITHOUT_Z_ORDER.contains(column.type().typeId()));
    }

    static Map<String, String> of(Compact options, TableMetadata table) {
        Schema schema = table.schema();
        Map<String, String> settings = new HashMap<>(options.plannerSettings(table));
        if (options.partialProgress()) {
            // By default, Spark reports success when every commit has failed.
            settings.putAll(Map.of("partial-progress.enabled", "true", "partial-progress.max-failed-commits", "0"));
        }
        Map<String, String> arguments = new HashMap<>();
        arguments.put("options", SparkText.value(settings));
        arguments.put("where", SparkText.text(new Where(schema).sql(options.filter(), false)));
        List<String> sortBy = Objects.requireNonNullElse(options.sortBy(), List.of());
        if (!options.zOrderBy().isEmpty()) {
            arguments.put(
                    "sort_order",
                    SparkText.text(options.zOrderBy().stream()
                            .map(name -> SparkText.column(
                                    schema, Names.field(schema.asStruct(), name).fieldId()))
                            .collect(Collectors.joining(", ", "zorder(", ")"))));
        } else if (!sortBy.isEmpty()) {
            arguments.put(
                    "sort_order",
                    SparkText.text(Terms.sortOrder(schema, sortBy).fields().stream()
                            .map(field -> term(field, schema))
                            .collect(Collectors.joining(", "))));
        } else if (table.sortOrder().isSorted()) {
            arguments.put("strategy", "'sort'");
        }
        return arguments;
    }

    private static String term(SortField field, Schema schema) {
        return Terms.spell(field.transform(), SparkText.column(schema, field.sourceId())) + " " + field.direction()
                + " " + field.nullOrder();
    }
}
