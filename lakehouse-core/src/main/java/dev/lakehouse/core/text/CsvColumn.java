package dev.lakehouse.core.text;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.LongBuilder;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.column.VectorBuilder;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Converts one column of CSV to a column of a table, a batch at a time. Any thread may use it. */
final class CsvColumn {
    private final NestedField field;
    private final PlainValues plain;
    private final Conversion.Converter converter;
    private final BiConsumer<VectorBuilder, @Nullable Object> appender;
    private final boolean trims;

    /** Whether any text goes into the column as it is. */
    private final boolean takesAnyText;

    CsvColumn(
            NestedField field,
            Survey seen,
            boolean inferred,
            boolean trims,
            Conversion conversion,
            TextFiles.Tools tools) {
        this.field = field;
        this.trims = trims;
        this.plain = new PlainValues(field.type(), conversion.spelling(seen).isPoint());
        Conversion.Converter typed = conversion.to(field.name(), field.type(), seen, inferred);
        this.converter = field.type().isPrimitiveType()
                ? typed
                : text -> typed.applyIfPresent(JsonFile.parse(tools.json(), (String) text));
        this.appender = tools.mappers().appender(field.name(), field);
        this.takesAnyText =
                field.type().typeId() == Type.TypeID.STRING && !trims && !conversion.mayProveTyped(seen, inferred);
    }

    /** Notes what some values show. Those that fit what is known already are passed over quickly. */
    static void survey(BytesVector text, Evidence known, Spelling spelling, TextOptions options) {
        if (known.isText()) {
            return;
        }
        long[] plain = new PlainValues(known.envelope(spelling), known.has(Trait.POINT)).read(text);
        for (int row = 0; row < text.size() && !known.isText(); row++) {
            if (plain[row] == PlainValues.OTHER && !text.isNull(row)) {
                known.add(Reading.of(text.value(row), options));
            }
        }
    }

    /** Puts a null in the place of each bad value, and notes the first failure of each row. */
    Vector convert(BytesVector text, Map<Integer, RuntimeException> failures) {
        if (takesAnyText && (field.isOptional() || text.nulls() == null)) {
            return text;
        }
        long[] read = plain.read(text);
        if (LongVector.holds(field.type()) && isComplete(read, field.isOptional() ? text.nulls() : null)) {
            return new LongVector(field.type(), read.length, text.nulls(), read);
        }
        VectorBuilder values = VectorBuilder.of(field.type());
        for (int row = 0; row < read.length; row++) {
            if (read[row] != PlainValues.OTHER) {
                ((LongBuilder) values).add(read[row]);
            } else {
                try {
                    add(values, text.getString(row));
                } catch (InvalidInputException | Spelling.Ambiguity e) {
                    failures.putIfAbsent(row, e);
                    values.addNull();
                }
            }
        }
        return values.build();
    }

    private static boolean isComplete(long[] read, boolean @Nullable [] nulls) {
        for (int row = 0; row < read.length; row++) {
            if (read[row] == PlainValues.OTHER && (nulls == null || !nulls[row])) {
                return false;
            }
        }
        return true;
    }

    private void add(VectorBuilder values, @Nullable String given) {
        String text = trims && given != null ? given.strip() : given;
        Object value = converter.applyIfPresent(trims && "".equals(text) ? null : text);
        if (field.type().isNestedType()) {
            // A nested value that fails half-way would leave the others out of step.
            VectorBuilder one = VectorBuilder.of(field.type());
            appender.accept(one, value);
            values.addRange(one.build(), 0, 1);
        } else {
            appender.accept(values, value);
        }
    }
}
