package dev.lakehouse.core.filter;

import dev.lakehouse.core.column.Times;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.apache.iceberg.types.Type;

/** Reads dates and times as ISO 8601 and SQL spell them. */
final class TimeText {
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendPattern("['T'][ ]")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[ ]")
            .optionalStart()
            .parseLenient()
            .appendOffset("+HH:mm", "Z")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private TimeText() {}

    /** Text without an offset means UTC to a column with a zone. */
    static Object parse(Type type, String text) {
        if (type.typeId() == Type.TypeID.DATE) {
            return LocalDate.parse(text.strip());
        } else if (type.typeId() == Type.TypeID.TIME) {
            return LocalTime.parse(text.strip());
        }
        TemporalAccessor parsed = TIMESTAMP.parse(text.strip());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        LocalDateTime local = LocalDate.from(parsed).atTime(time == null ? LocalTime.MIDNIGHT : time);
        ZoneOffset offset = parsed.query(TemporalQueries.offset());
        if (offset != null) {
            return local.atOffset(offset);
        }
        return Times.hasZone(type) ? local.atOffset(ZoneOffset.UTC) : local;
    }

    static String example(Type type) {
        return switch (type.typeId()) {
            case DATE -> "2026-03-31";
            case TIME -> "14:30:00";
            default -> Times.hasZone(type) ? "2026-03-31 14:30:00+02:00" : "2026-03-31 14:30:00";
        };
    }
}
