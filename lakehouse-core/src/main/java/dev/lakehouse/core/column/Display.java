package dev.lakehouse.core.column;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes values for people: on one line, and of a bounded length. */
public final class Display {
    private static final int BRIEF_LENGTH = 60;

    private Display() {}

    /** Describes a value in an error message. */
    public static String brief(@Nullable Object value) {
        String text = text(value, BRIEF_LENGTH);
        return value instanceof CharSequence ? "'" + text + "'" : text;
    }

    public static String text(@Nullable Object value, int maxLength) {
        StringBuilder text = new StringBuilder();
        append(text, value, maxLength);
        if (text.length() > maxLength) {
            int end = maxLength - "...".length();
            text.setLength(Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end);
            text.append("...");
        }
        return text.toString();
    }

    private static void append(StringBuilder text, @Nullable Object value, int maxLength) {
        if (value instanceof Map<?, ?> map) {
            appendAll(text.append('{'), map.entrySet(), maxLength).append('}');
        } else if (value instanceof Collection<?> list) {
            appendAll(text.append('['), list, maxLength).append(']');
        } else if (value instanceof Map.Entry<?, ?> entry) {
            append(text, entry.getKey(), maxLength);
            append(text.append('='), entry.getValue(), maxLength);
        } else if (value instanceof byte[] bytes) {
            text.append("0x").append(HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, maxLength)));
        } else if (value instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) <= maxLength) {
            text.append(decimal.toPlainString());
        } else {
            String.valueOf(value).chars().limit(maxLength + 1L).forEach(c -> appendVisibly(text, (char) c));
        }
    }

    private static StringBuilder appendAll(StringBuilder text, Collection<?> items, int maxLength) {
        String separator = "";
        for (Iterator<?> rest = items.iterator(); rest.hasNext() && text.length() <= maxLength; separator = ", ") {
            append(text.append(separator), rest.next(), maxLength);
        }
        return text;
    }

    /** Control characters could break a table's layout or drive the terminal. */
    private static void appendVisibly(StringBuilder text, char c) {
        switch (c) {
            case '\n' -> text.append("\\n");
            case '\r' -> text.append("\\r");
            case '\t' -> text.append("\\t");
            default ->
                text.append(Character.isISOControl(c) ? "\\u" + HexFormat.of().toHexDigits(c) : String.valueOf(c));
        }
    }
}
