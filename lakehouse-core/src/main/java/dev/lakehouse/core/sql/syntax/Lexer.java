package dev.lakehouse.core.sql.syntax;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.sql.syntax.Token.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a statement into tokens. An engine is given only what is put together from them, so the two cannot disagree on where
 * a comment or a piece of text ends.
 */
final class Lexer {
    private static final int MAX_LENGTH = 10_000_000;
    private static final int MAX_DEPTH = 200;

    private static final Pattern TOKEN = Pattern.compile("""
            (?<space>[\\s\\p{Z}\\uFEFF]++|--[^\\n\\r]*+)
            |(?<comment>/\\*)
            |[xX]'(?<hex>(?:\\p{XDigit}{2})*+)'
            |'(?<text>(?:[^']++|'')*+)'
            |(?<escaped>[eE]'(?:[^'\\\\]++|''|\\\\.)*+')
            |\\$(?<tag>(?:[\\p{L}_][\\p{L}\\d_]*+)?)\\$(?<dollars>.*?)\\$\\k<tag>\\$
            |"(?<name>(?:[^"]++|"")*+)"
            |`(?<backticks>(?:[^`]++|``)*+)`
            |(?<number>(?:\\d++(?:_\\d++)*+(?:\\.\\d*+)?|\\.\\d++)(?:[eE][+-]?\\d++)?)
            |(?<word>[\\w\\P{ASCII}&&[^\\p{Z}]]++)
            |(?<parameter>\\?|\\$\\d{1,9})
            |(?<unclosed>['"`$\\x00])
            |.
            """, Pattern.COMMENTS | Pattern.DOTALL);
    private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");

    private final String sql;
    private final List<@Nullable Object> parameters;
    private final List<Token> tokens = new ArrayList<>();
    private final StringBuilder space = new StringBuilder();
    private int parametersUsed;
    private int depth;

    private Lexer(String sql, List<@Nullable Object> parameters) {
        this.sql = sql;
        this.parameters = parameters;
    }

    static List<Token> read(String sql, List<@Nullable Object> parameters) {
        if (sql.length() > MAX_LENGTH) {
            throw new InvalidInputException("The statement is longer than the limit of " + MAX_LENGTH
                    + " characters. Add many rows with append(...).");
        }
        Lexer lexer = new Lexer(SqlText.checked(sql), parameters);
        Matcher token = TOKEN.matcher(sql);
        for (int at = 0; at < sql.length() && token.find(at); ) {
            at = lexer.take(token);
        }
        if (lexer.parametersUsed < parameters.size()) {
            throw new InvalidInputException("The statement takes " + lexer.parametersUsed + " parameters, but "
                    + parameters.size() + " were given.");
        }
        return lexer.tokens;
    }

    /** Returns where the next token starts. */
    private int take(Matcher token) {
        String text = token.group();
        if (token.start("word") >= 0) {
            add(Kind.WORD, text, text);
        } else if (token.start("space") >= 0) {
            space.append(text.indexOf('\n') >= 0 ? '\n' : ' ');
        } else if (token.start("comment") >= 0) {
            space.append(' ');
            return endOfComment(token.end());
        } else if (token.start("number") >= 0) {
            add(Kind.NUMBER, text, number(text));
        } else if (token.start("text") >= 0) {
            addText(token.group("text").replace("''", "'"));
        } else if (token.start("hex") >= 0) {
            addValue(HexFormat.of().parseHex(token.group("hex")));
        } else if (token.start("dollars") >= 0) {
            addText(token.group("dollars"));
        } else if (token.start("escaped") >= 0) {
            addText(unescape(text.substring(2, text.length() - 1)));
        } else if (token.start("name") >= 0 || token.start("backticks") >= 0) {
            String quote = text.substring(0, 1);
            String name = text.substring(1, text.length() - 1).replace(quote + quote, quote);
            add(Kind.QUOTED_NAME, SqlText.name(name), name);
        } else if (token.start("parameter") >= 0) {
            addParameter(text.equals("?") ? parametersUsed + 1 : Integer.parseInt(text.substring(1)));
        } else if (token.start("unclosed") >= 0) {
            throw new InvalidInputException("The statement has a quote that is not closed, or a stray character, at "
                    + Display.brief(sql.substring(token.start())) + ".");
        } else {
            add(Kind.SYMBOL, text, null);
        }
        return token.end();
    }

    private static @Nullable BigDecimal number(String text) {
        try {
            return text.length() > 1000 ? null : new BigDecimal(text.replace("_", ""));
        } catch (NumberFormatException hugeExponent) {
            return null;
        }
    }

    private static String unescape(String text) {
        try {
            return text.replace("''", "'").translateEscapes();
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(
                    "The text " + Display.brief(text) + " has an unknown escape. Pass it as a parameter.", e);
        }
    }

    private int endOfComment(int from) {
        Matcher mark = COMMENT_MARK.matcher(sql).region(from, sql.length());
        for (int open = 1; mark.find(); ) {
            open += mark.group().equals("/*") ? 1 : -1;
            if (open == 0) {
                return mark.end();
            }
        }
        throw new InvalidInputException("The statement has a comment that is not closed.");
    }

    /** A letter just before a quote would change what the quote means. */
    private void addText(String text) {
        if (space.isEmpty()
                && !tokens.isEmpty()
                && tokens.get(tokens.size() - 1).kind() != Kind.SYMBOL) {
            space.append(' ');
        }
        add(Kind.TEXT, SqlText.text(text), text);
    }

    private void addParameter(int number) {
        if (number < 1 || number > parameters.size()) {
            throw new InvalidInputException("The statement has no value for its parameter " + number + ": "
                    + parameters.size() + " were given.");
        }
        parametersUsed = Math.max(parametersUsed, number);
        Object value = parameters.get(number - 1);
        int count = tokens.size();
        boolean listed = count >= 2
                && tokens.get(count - 2).is("in")
                && tokens.get(count - 1).is("(");
        if (listed && value instanceof Collection<?> values) {
            add(Kind.PARAMETER, values.isEmpty() ? "SELECT NULL WHERE false" : SqlText.values(values), value);
        } else {
            addValue(value);
        }
    }

    private void addValue(@Nullable Object value) {
        add(Kind.PARAMETER, "(" + SqlText.value(value) + ")", value);
    }

    private void add(Kind kind, String text, @Nullable Object value) {
        Token token = new Token(kind, space.toString(), text, value);
        space.setLength(0);
        tokens.add(token);
        depth += token.nesting();
        if (depth > MAX_DEPTH) {
            throw new InvalidInputException(
                    "The statement is nested deeper than the limit of " + MAX_DEPTH + " levels.");
        }
    }
}
