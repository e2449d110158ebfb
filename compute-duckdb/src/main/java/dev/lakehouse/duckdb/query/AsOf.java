package dev.lakehouse.duckdb.query;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.sql.Suffixes;
import dev.lakehouse.core.sql.syntax.SqlText;
import dev.lakehouse.core.sql.syntax.Token;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the standard's and Spark's {@code AS OF}, which DuckDB cannot parse, into a further part of the table's name. */
public final class AsOf {
    private AsOf() {}

    public static Tokens rewrite(Tokens tokens) {
        List<Token> rewritten = new ArrayList<>();
        while (!tokens.isEmpty()) {
            Token token = tokens.next();
            rewritten.add(token);
            String suffix = token.isName() && !token.is("for") ? suffix(tokens) : null;
            if (suffix != null) {
                rewritten.add(new Token(Token.Kind.SYMBOL, "", ".", null));
                rewritten.add(new Token(Token.Kind.QUOTED_NAME, "", SqlText.name(suffix), suffix));
            }
        }
        return new Tokens(rewritten);
    }

    private static @Nullable String suffix(Tokens tokens) {
        if (!tokens.at(Token.Kind.WORD)) {
            return null;
        } else if (tokens.take("version as of", "for version as of", "for system_version as of")) {
            return Suffixes.ofVersion(tokens.at("-") ? tokens.number() : value(tokens));
        } else if (tokens.take("timestamp as of", "for timestamp as of", "for system_time as of")) {
            tokens.take("timestamptz", "timestamp", "date");
            return Suffixes.ofTime(value(tokens));
        }
        return null;
    }

    private static Object value(Tokens tokens) {
        Object value = tokens.atName() ? null : tokens.next().value();
        if (value == null || tokens.atAny("+", "-", "::")) {
            throw new InvalidInputException(
                    "AS OF takes a literal or a parameter. For an expression, write AT (TIMESTAMP => ...) after the table and its alias.");
        }
        return value;
    }
}
