package dev.lakehouse.core.metastore;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Parses and checks the names of namespaces and tables. */
public final class Identifiers {
    /** The width of the metastore's columns. */
    private static final int MAX_LENGTH = 255;

    private static final Pattern FORBIDDEN = Pattern.compile("[./\\\\\\p{Cc}\\p{Cs}]");

    private Identifiers() {}

    public static TableIdentifier table(String name) {
        int dot = name.lastIndexOf('.');
        if (dot < 0) {
            throw new InvalidInputException("The table name " + Display.brief(name)
                    + " has no namespace. Write it as namespace.table, such as sales.orders.");
        }
        checkLevel(name.substring(dot + 1), name);
        return TableIdentifier.of(namespace(name.substring(0, dot)), name.substring(dot + 1));
    }

    public static Namespace namespace(String name) {
        String[] levels = name.split("\\.", -1);
        for (String level : levels) {
            checkLevel(level, name);
        }
        checkLength(name);
        return Namespace.of(levels);
    }

    /** Splits a namespace that the metastore holds, which other engines may have named more freely. */
    static Namespace stored(String text) {
        return text.isEmpty() ? Namespace.empty() : Namespace.of(text.split("\\.", -1));
    }

    private static void checkLevel(String level, String name) {
        if (level.isEmpty()
                || !level.equals(level.strip())
                || FORBIDDEN.matcher(level).find()) {
            throw new InvalidInputException(
                    "The name " + Display.brief(name)
                            + " is not allowed. Each part between dots must be non-empty, with no slash or control character, and no space at either end.");
        }
        checkLength(level);
    }

    private static void checkLength(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new InvalidInputException(
                    "The name " + Display.brief(text) + " is longer than the limit of " + MAX_LENGTH + " characters.");
        }
    }
}
