package dev.lakehouse.core.load;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * The columns that a Hive-style layout keeps in folder names, such as {@code year=2026}, rather than in its files.
 *
 * @param schema a file's own columns, and then these
 * @param values by field id, the one value that each has in that file
 */
record FolderColumns(Schema schema, Map<Integer, Vector> values) {

    /** Only numbers that would be written the same way again, so that 00501 stays text. */
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");

    private static final Pattern DATE = Pattern.compile("\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])");

    /** Chooses types for a new table, for the columns that no file has. */
    static StructType infer(List<SourceFile> files, Set<StructType> fileSchemas) {
        Map<String, List<String>> texts = new LinkedHashMap<>();
        files.forEach(file -> file.folderValues()
                .forEach((name, text) ->
                        texts.computeIfAbsent(name, any -> new ArrayList<>()).add(text)));
        List<NestedField> columns = new ArrayList<>();
        texts.forEach((name, values) -> {
            if (fileSchemas.stream().allMatch(schema -> Names.of(schema).find(name) < 0)) {
                Type type = allMatch(values, INTEGER)
                        ? Types.LongType.get()
                        : allMatch(values, DATE) ? Types.DateType.get() : Types.StringType.get();
                columns.add(NestedField.optional(columns.size() + 1, name, type));
            }
        });
        return StructType.of(columns);
    }

    static FolderColumns of(SourceFile file, Schema stored, Schema target) {
        List<NestedField> columns = new ArrayList<>(stored.columns());
        Map<Integer, Vector> values = new HashMap<>();
        file.folderValues().forEach((name, text) -> {
            int position = Names.of(target.asStruct()).find(name);
            if (Names.of(stored.asStruct()).find(name) < 0
                    && (position >= 0 || !file.incidental().contains(name))) {
                Type type = position < 0
                        ? Types.StringType.get()
                        : target.columns().get(position).type();
                NestedField column = NestedField.optional(stored.highestFieldId() + 1 + values.size(), name, type);
                columns.add(column);
                values.put(
                        column.fieldId(),
                        ParquetFolders.parse(column, text, "Could not load " + file.location() + ". "));
            }
        });
        return new FolderColumns(new Schema(columns), values);
    }

    /** Adds these columns to a batch of the file's own. */
    StructVector addTo(StructVector own) {
        Vector[] all = new Vector[schema.columns().size()];
        Arrays.setAll(
                all,
                i -> i < own.fieldCount()
                        ? own.field(i)
                        : requireNonNull(values.get(schema.columns().get(i).fieldId()))
                                .repeatFirst(own.size(), null));
        return new StructVector(schema.asStruct(), own.size(), null, all);
    }

    private static boolean allMatch(List<String> texts, Pattern pattern) {
        return texts.stream()
                .allMatch(text -> text.equals(ParquetFolders.NULL)
                        || pattern.matcher(text).matches());
    }
}
