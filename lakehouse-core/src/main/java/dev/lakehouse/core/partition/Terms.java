package dev.lakehouse.core.partition;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Names;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types.NestedField;

/** Reads partition and sort terms as users write them: {@code day(placed_at)}, {@code total desc nulls last}. */
public final class Terms {
    private static final Pattern CALL = Pattern.compile("(\\w+)\\s*\\((.*)\\)", Pattern.DOTALL);
    private static final Pattern SIZE_FIRST = Pattern.compile("(?<size>\\d{1,9})\\s*,(?<column>.*)", Pattern.DOTALL);
    private static final Pattern SIZE_LAST = Pattern.compile("(?<column>.*),\\s*(?<size>\\d{1,9})", Pattern.DOTALL);
    private static final Pattern ORDER = Pattern.compile(
            "(.*?)(?:\\s(asc|desc))?(?:\\s+nulls\\s+(first|last))?", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private Terms() {}

    public static PartitionSpec partitionSpec(Schema schema, List<String> texts) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        for (String text : texts) {
            Term term = term(schema, text);
            switch (term.name()) {
                case "identity" -> spec.identity(term.column());
                case "year" -> spec.year(term.column());
                case "month" -> spec.month(term.column());
                case "day" -> spec.day(term.column());
                case "hour" -> spec.hour(term.column());
                case "bucket" -> spec.bucket(term.column(), term.size());
                case "truncate" -> spec.truncate(term.column(), term.size());
                default -> spec.alwaysNull(term.column());
            }
        }
        return spec.build();
    }

    public static SortOrder sortOrder(Schema schema, List<String> texts) {
        SortOrder.Builder order = SortOrder.builderFor(schema);
        for (String text : texts) {
            Matcher parts = ORDER.matcher(text.strip());
            if (!parts.matches()) {
                throw malformed(text);
            }
            Term term = term(schema, parts.group(1));
            boolean descending = "desc".equalsIgnoreCase(parts.group(2));
            boolean nullsLast =
                    parts.group(3) == null ? descending : parts.group(3).equalsIgnoreCase("last");
            order.sortBy(
                    Expressions.transform(term.column(), term.transform()),
                    descending ? SortDirection.DESC : SortDirection.ASC,
                    nullsLast ? NullOrder.NULLS_LAST : NullOrder.NULLS_FIRST);
        }
        return order.build();
    }

    /** Writes a term. */
    public static String spell(Transform<?, ?> transform, String column) {
        return transform.isIdentity()
                ? column
                : transform.toString().replaceFirst("\\[(\\d+)]$", "($1, ").replaceFirst("^\\w+$", "$0(") + column
                        + ")";
    }

    private static Term term(Schema schema, String text) {
        Matcher call = CALL.matcher(text.strip());
        if (schema.findField(text) != null || !call.matches()) {
            return new Term("identity", 0, column(schema, text));
        }
        // Spark's plurals are accepted too.
        String name = call.group(1).toLowerCase(Locale.ROOT).replaceFirst("s$", "");
        String arguments = call.group(2).strip();
        if (Set.of("identity", "year", "month", "day", "hour", "void").contains(name)) {
            return new Term(name, 0, column(schema, arguments));
        }
        for (Pattern form : List.of(SIZE_FIRST, SIZE_LAST)) {
            Matcher sized = form.matcher(arguments);
            if ((name.equals("bucket") || name.equals("truncate")) && sized.matches()) {
                return new Term(name, Integer.parseInt(sized.group("size")), column(schema, sized.group("column")));
            }
        }
        throw malformed(text);
    }

    private static String column(Schema schema, String text) {
        String name = schema.findField(text) != null ? text : text.strip().replaceFirst("(?s)^\"(.*)\"$", "$1");
        NestedField column = Names.field(schema.asStruct(), name);
        if (column.type().isVariantType()) {
            throw new InvalidInputException(
                    "Column '" + column.name() + "' is variant, which cannot partition or sort a table.");
        }
        return column.name();
    }

    private static InvalidInputException malformed(String text) {
        return new InvalidInputException(
                "The term '" + text
                        + "' is neither a column nor one of year(c), month(c), day(c), hour(c), bucket(n, c), truncate(width, c) and void(c).");
    }

    private record Term(String name, int size, String column) {
        Transform<?, ?> transform() {
            return Transforms.fromString(
                    name.equals("bucket") || name.equals("truncate") ? name + "[" + size + "]" : name);
        }
    }
}
