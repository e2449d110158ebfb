package dev.lakehouse.core.filter;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.Keys;
import dev.lakehouse.core.column.Utf8;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A LIKE pattern, matched on UTF-8 bytes in time no worse than the product of the two lengths. */
public final class LikePattern {
    private static final int ANY_CHARACTER = -1;
    private static final int ANY_TEXT = -2;

    /** Each is a wildcard or an unsigned byte. */
    private final int[] tokens;

    private final int prefixLength;

    LikePattern(String pattern) {
        byte[] bytes = Utf8.encode(pattern);
        if (bytes == null) {
            throw new InvalidInputException("The LIKE pattern " + Display.brief(pattern) + " is not valid Unicode.");
        }
        IntStream.Builder parsed = IntStream.builder();
        boolean escaped = false;
        for (byte b : bytes) {
            if (escaped || b != '\\') {
                parsed.add(
                        !escaped && b == '%' ? ANY_TEXT : !escaped && b == '_' ? ANY_CHARACTER : Byte.toUnsignedInt(b));
            }
            escaped = !escaped && b == '\\';
        }
        if (escaped) {
            throw new InvalidInputException(
                    "The LIKE pattern " + Display.brief(pattern) + " ends with its escape character.");
        }
        this.tokens = parsed.build().toArray();
        this.prefixLength =
                (int) Arrays.stream(tokens).takeWhile(token -> token >= 0).count();
    }

    boolean hasPrefix() {
        return prefixLength > 0;
    }

    /** Tells whether every string in {@link #range()} matches. */
    boolean isOnlyRange() {
        return Arrays.stream(tokens, prefixLength, tokens.length).allMatch(token -> token == ANY_TEXT);
    }

    /** Returns a range that holds every match. */
    ValueSet range() {
        byte[] prefix = new byte[prefixLength];
        for (int i = 0; i < prefixLength; i++) {
            prefix[i] = (byte) tokens[i];
        }
        if (prefixLength == tokens.length) {
            return ValueSet.point(prefix);
        }
        byte[] end = Keys.successor(prefix);
        end[prefixLength] = (byte) 0xff; // UTF-8 never has this byte.
        return ValueSet.range(prefix, end);
    }

    boolean matches(byte[] text, int from, int to) {
        int token = 0;
        int retryToken = -1;
        int retryAt = from;
        for (int at = from; at < to; ) {
            boolean more = token < tokens.length;
            if (more && tokens[token] == ANY_TEXT) {
                retryToken = ++token;
                retryAt = at;
            } else if (more && tokens[token] == ANY_CHARACTER) {
                token++;
                at = nextCharacter(text, at, to);
            } else if (more && tokens[token] == Byte.toUnsignedInt(text[at])) {
                token++;
                at++;
            } else if (retryToken < 0) {
                return false;
            } else {
                token = retryToken;
                retryAt = nextCharacter(text, retryAt, to);
                at = retryAt;
            }
        }
        while (token < tokens.length && tokens[token] == ANY_TEXT) {
            token++;
        }
        return token == tokens.length;
    }

    private static int nextCharacter(byte[] text, int at, int to) {
        int next = at + 1;
        while (next < to && (text[next] & 0xc0) == 0x80) {
            next++;
        }
        return next;
    }
}
