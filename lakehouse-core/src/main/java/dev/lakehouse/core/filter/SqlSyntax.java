package dev.lakehouse.core.filter;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;
import org.jspecify.annotations.Nullable;

/** Parses one SQL expression, on the calling thread and within limits. */
final class SqlSyntax {
    private static final int MAX_LENGTH = 1_000_000;

    /**
     * The parser guesses that a backslash before a quote escapes it, and SQL has no such escape. So it is shown this
     * character instead, which is as wrong outside quotes.
     */
    private static final char BACKSLASH_STAND_IN = 1;

    private SqlSyntax() {}

    static Expression parse(String sql) {
        if (sql.isBlank()) {
            throw new InvalidInputException("The filter is empty. Leave out where(...) to read all rows.");
        } else if (sql.length() > MAX_LENGTH) {
            throw new InvalidInputException("The filter is longer than the limit of " + MAX_LENGTH
                    + " characters. Pass long lists as a parameter: in (?).");
        }
        // The parser would also take empty lines for the end of a statement.
        CCJSqlParser parser = CCJSqlParserUtil.newParser(
                        sql.replace('\\', BACKSLASH_STAND_IN).replace("\n\n", "\n "))
                .withAllowComplexParsing(false);
        try {
            readTokens(parser, sql);
            Expression expression = parser.Expression();
            Token rest = parser.getNextToken();
            if (rest.kind != CCJSqlParserConstants.EOF) {
                throw unparsable(sql, unexpected(rest), null);
            }
            return expression;
        } catch (ParseException e) {
            throw unparsable(
                    sql, e.currentToken == null ? String.valueOf(e.getMessage()) : unexpected(e.currentToken.next), e);
        } catch (TokenMgrException e) {
            throw unparsable(sql, "it has a quote that is not closed, or a character that SQL does not use", e);
        }
    }

    /** Checks the depth, and gives each token its own text: with backslashes, and without the spaces after X'..'. */
    private static void readTokens(CCJSqlParser parser, String sql) {
        int depth = 0;
        for (Token token = parser.getToken(1); token.kind != CCJSqlParserConstants.EOF; token = token.next) {
            if (token.image.indexOf(BACKSLASH_STAND_IN) >= 0 || token.image.indexOf('\n') >= 0) {
                token.image = sql.substring(token.absoluteBegin - 1, token.absoluteEnd - 1);
            }
            token.image = token.image.stripTrailing();
            depth += token.image.equals("(") ? 1 : token.image.equals(")") ? -1 : 0;
            if (depth > Binder.MAX_DEPTH) {
                throw Binder.tooDeep();
            }
            if (token.next == null) {
                token.next = parser.token_source.getNextToken();
            }
        }
    }

    private static String unexpected(Token token) {
        return token.kind == CCJSqlParserConstants.EOF
                ? "it ends too early"
                : "it makes no sense from " + Display.brief(token.image) + " at column " + token.beginColumn + " on";
    }

    private static InvalidInputException unparsable(String sql, String reason, @Nullable Exception cause) {
        return new InvalidInputException(
                "The filter " + Display.brief(sql) + " does not parse: " + reason + ".", cause);
    }
}
