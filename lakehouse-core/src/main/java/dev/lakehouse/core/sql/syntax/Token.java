package dev.lakehouse.core.sql.syntax;

import org.jspecify.annotations.Nullable;

/**
 * A word, quoted name, literal, parameter or symbol.
 *
 * @param space the white space before it, in which comments have become spaces
 * @param sql its plain spelling, which is the one that DuckDB is given
 * @param value the name or text without its quotes, the number, or the parameter's value
 */
public record Token(
        Kind kind, String space, String sql, @Nullable Object value) {
    /** What a token is. */
    public enum Kind {
        WORD,
        QUOTED_NAME,
        TEXT,
        NUMBER,
        PARAMETER,
        SYMBOL
    }

    /** Tells whether this is a keyword, in any case, or a symbol. */
    public boolean is(String word) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && sql.equalsIgnoreCase(word);
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** Returns by how much the token deepens the nesting of brackets and of CASE. */
    int nesting() {
        return is("(") || is("[") || is("{") || is("case") ? 1 : is(")") || is("]") || is("}") || is("end") ? -1 : 0;
    }
}
