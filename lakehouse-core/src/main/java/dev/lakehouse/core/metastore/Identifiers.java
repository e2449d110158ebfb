package dev.lakehouse.core.metastore;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Parses and checks names. New names follow strict rules, while those that other engines made only have to be unambiguous. */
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
        return TableIdentifier.of(namespace(name.substring(0, dot)), levels(name.substring(dot + 1), name)[0]);
    }

    public static Namespace namespace(String name) {
        return Namespace.of(levels(name, name));
    }

    public static TableIdentifier checkNew(TableIdentifier name) {
        checkNew(name.namespace());
        checkNewLevel(name.name(), name.toString());
        return name;
    }

    static void checkNew(Namespace namespace) {
        String name = key(namespace);
        for (String level : levels(name, name)) {
            checkNewLevel(level, name);
        }
        checkLength(name);
    }

    static String catalog(String name) {
        checkLength(name);
        return name;
    }

    /** Tells whether a namespace can be stored. With dots inside its levels, it could not be told from a deeper one. */
    public static boolean isStorable(Namespace namespace) {
        return Arrays.stream(namespace.levels()).noneMatch(level -> level.isEmpty() || level.contains("."));
    }

    /** Returns the text under which the metastore holds a namespace. */
    static String key(Namespace namespace) {
        if (!isStorable(namespace)) {
            throw notAllowed(Arrays.toString(namespace.levels()));
        }
        return namespace.toString();
    }

    static Namespace stored(String key) {
        return key.isEmpty() ? Namespace.empty() : Namespace.of(key.split("\\.", -1));
    }

    private static String[] levels(String text, String name) {
        String[] levels = text.split("\\.", -1);
        if (Arrays.asList(levels).contains("") || text.indexOf('\0') >= 0) {
            throw notAllowed(name);
        }
        return levels;
    }

    private static void checkNewLevel(String level, String name) {
        if (!level.equals(level.strip()) || FORBIDDEN.matcher(level).find()) {
            throw notAllowed(name);
        }
        checkLength(level);
    }

    private static void checkLength(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new InvalidInputException(
                    "The name " + Display.brief(text) + " is longer than the limit of " + MAX_LENGTH + " characters.");
        }
    }

    private static InvalidInputException notAllowed(String name) {
        return new InvalidInputException(
                "The name " + Display.brief(name)
                        + " is not allowed. Each part must be non-empty, with no dot, slash or control character, and no space at either end.");
    }
}
