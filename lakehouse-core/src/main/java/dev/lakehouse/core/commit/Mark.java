package dev.lakehouse.core.commit;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.Utf8;
import java.util.Map;

/** A table property that a write changes in the same commit as its rows, and by which it is known afterwards. It outlives the snapshots. */
public sealed interface Mark permits WriteId, Advance {
    static boolean isRecordedIn(String property) {
        return property.startsWith(WriteId.PROPERTY_PREFIX) || property.startsWith(Advance.PROPERTY_PREFIX);
    }

    /** {@code what} starts the sentence that refuses the text. */
    static void checkText(String what, String text, int maxLength) {
        if (text.isBlank() || text.length() > maxLength || Utf8.encode(text) == null) {
            throw new InvalidInputException(
                    what + " " + Display.brief(text) + " must be text of 1 to " + maxLength + " characters.");
        }
    }

    /** Throws if the write neither has been committed nor may be. */
    boolean isCommitted(Map<String, String> properties);

    /** Returns the property that says that the write is committed. */
    Map<String, String> record(Map<String, String> properties);

    /** Returns what the write's snapshot says of the mark. If that is anything, there is a snapshot even if no row changes. */
    default Map<String, String> summary() {
        return Map.of();
    }

    /** Tells whether a write cannot have both this mark and another. */
    default boolean replaces(Mark other) {
        return getClass().equals(other.getClass());
    }
}
