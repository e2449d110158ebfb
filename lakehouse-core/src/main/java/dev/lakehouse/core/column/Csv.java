package dev.lakehouse.core.column;

/** Spells text as a value of CSV. */
public final class Csv {
    private Csv() {}

    /** Some readers split at any of the usual separators, or trim what has no quotes. */
    public static String quoteIfNeeded(String text) {
        boolean plain = !text.isEmpty() && text.charAt(0) != ' ' && text.charAt(text.length() - 1) != ' ';
        for (int i = 0; plain && i < text.length(); i++) {
            plain = "\",;|\t\r\n".indexOf(text.charAt(i)) < 0;
        }
        return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
    }
}
