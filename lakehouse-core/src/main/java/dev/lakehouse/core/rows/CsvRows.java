package dev.lakehouse.core.rows;

import dev.lakehouse.ExportFormat;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Csv;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.Json;
import dev.lakehouse.core.column.StructVector;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Spells rows as CSV. Lists, maps, structs and variants are JSON, and bytes are Base64. */
final class CsvRows implements TextRows {
    /** Spreadsheets pass over leading white space, and some take the full-width signs for the plain ones. */
    private static final Pattern FORMULA =
            Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}]*+[-=+@\\uFF0D\\uFF1D\\uFF0B\\uFF20]");

    /** Such as 00501, 1E5, 1-2, 12%, (3), TRUE and MAR1. */
    private static final Pattern CONVERTED =
            Pattern.compile("(?i)\\s*+(?:[(\\p{Sc}.]*+\\d[\\d\\s\\p{Punct}\\p{Sc}e]*+(?:[ap]m)?|true|false|'.*+"
                    + "|[-\\d\\s./]*+(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[-\\s./]?\\d[-\\d\\s.,/]*+"
                    + "|\\d++[-\\s./]?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})\\s*+");

    private final Schema schema;
    private final @Nullable ExportFormat chosen;

    /** If no format was chosen, text that would be a formula is refused, since either form could do harm. */
    CsvRows(Schema schema, @Nullable ExportFormat chosen) {
        this.schema = schema;
        this.chosen = chosen;
    }

    @Override
    public String header() {
        return schema.columns().stream()
                .map(column -> cell(column, column.name()))
                .collect(Collectors.joining(",", chosen == ExportFormat.SPREADSHEET_CSV ? "\uFEFF" : "", "\r\n"));
    }

    @Override
    public void append(StringBuilder text, StructVector batch, int row) {
        for (int column = 0; column < batch.fieldCount(); column++) {
            Object value = batch.field(column).get(row);
            text.append(column == 0 ? "" : ",");
            if (value != null) {
                text.append(cell(schema.columns().get(column), value));
            }
        }
        text.append("\r\n");
    }

    private String cell(NestedField column, Object value) {
        if (value instanceof String text) {
            return Csv.quoteIfNeeded(guarded(column, text));
        } else if (value instanceof byte[] bytes) {
            return Csv.quoteIfNeeded(guarded(column, Base64.getEncoder().encodeToString(bytes)));
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return column.type().isPrimitiveType() ? value.toString() : Csv.quoteIfNeeded(Json.of(value));
    }

    private String guarded(NestedField column, String text) {
        if (chosen == ExportFormat.CSV) {
            return text;
        }
        boolean formula = FORMULA.matcher(text).lookingAt();
        if (formula && chosen == null) {
            throw new InvalidInputException("Column '" + column.name() + "' has the text " + Display.brief(text)
                    + ", which a spreadsheet would run as a formula. Export as ExportFormat.SPREADSHEET_CSV for people,"
                    + " or as ExportFormat.CSV for programs.");
        }
        return formula || (chosen != null && CONVERTED.matcher(text).matches()) ? "'" + text : text;
    }
}
