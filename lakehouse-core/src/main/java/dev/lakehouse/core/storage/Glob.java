package dev.lakehouse.core.storage;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A location that may have wildcards: {@code *} and {@code ?} within a name, and {@code **} for any folders. Brackets and
 * braces stand for themselves, since names of real files have them.
 */
public final class Glob {
    private static final Pattern PART = Pattern.compile("\\*\\*+/?|[*?]|[^*?]+");
    private static final Pattern WILDCARD = Pattern.compile("[*?]");
    private static final int MAX_WILDCARDS = 8;

    private final String root;
    private final String rest;
    private final Pattern pattern;

    public static Glob of(String location) {
        String slashed = location.replace(java.io.File.separatorChar, '/');
        Matcher wildcard = WILDCARD.matcher(slashed);
        int cut = wildcard.find() ? slashed.lastIndexOf('/', wildcard.start()) + 1 : slashed.length();
        return new Glob(slashed.substring(0, cut), slashed.substring(cut));
    }

    /** Takes any stars and question marks for themselves. */
    public static Glob literal(String location) {
        return new Glob(location, "");
    }

    private Glob(String root, String rest) {
        this.root = root;
        this.rest = rest;
        if (rest.chars().filter(c -> c == '*').count() > MAX_WILDCARDS) {
            throw new InvalidInputException(
                    "The pattern " + Display.brief(rest) + " has more than the limit of " + MAX_WILDCARDS + " stars.");
        }
        this.pattern = Pattern.compile(
                PART.matcher(rest).results().map(part -> regex(part.group())).collect(Collectors.joining()),
                Pattern.DOTALL);
    }

    private static String regex(String part) {
        if (part.startsWith("**")) {
            return part.endsWith("/") ? "(?:.*/)?" : ".*";
        }
        return part.equals("*") ? "[^/]*" : part.equals("?") ? "[^/]" : Pattern.quote(part);
    }

    public boolean hasWildcards() {
        return !rest.isEmpty();
    }

    /** Returns the folder above the first wildcard, or the whole location if it has none. */
    public String root() {
        return root;
    }

    /** Returns how many levels below the root a match can lie. */
    public int depth() {
        return rest.contains("**") ? Integer.MAX_VALUE : rest.isEmpty() ? 0 : rest.split("/", -1).length;
    }

    public boolean matches(String belowRoot) {
        return pattern.matcher(belowRoot.replace(java.io.File.separatorChar, '/'))
                .matches();
    }
}
