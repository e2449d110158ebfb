package dev.lakehouse.core.sql.syntax;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Decimals;
import dev.lakehouse.core.column.Display;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some tokens, and a place among them that moves forward as a parser takes them. */
public final class Tokens {
    private final List<Token> all;
    private int next;

    public Tokens(List<Token> all) {
        this.all = all;
    }

    /** Reads one statement. Each parameter becomes a literal of its own type. */
    public static Tokens of(String sql, List<@Nullable Object> parameters) {
        List<Token> tokens = Lexer.read(sql, parameters);
        int end = tokens.size();
        while (end > 0 && tokens.get(end - 1).is(";")) {
            end--;
        }
        if (tokens.subList(0, end).stream().anyMatch(token -> token.is(";"))) {
            throw new InvalidInputException("The text has several statements. Run one at a time.");
        }
        return new Tokens(tokens.subList(0, end));
    }

    public static Tokens of(String sql) {
        return of(sql, List.of());
    }

    /** Strings together tokens, and SQL of our own. */
    public static Tokens join(Object... parts) {
        List<Token> joined = new ArrayList<>();
        for (Object part : parts) {
            Tokens tokens = part instanceof Tokens given ? given.copy() : of((String) part);
            if (!tokens.isEmpty()) {
                Token first = tokens.next();
                joined.add(new Token(first.kind(), " ", first.sql(), first.value()));
                joined.addAll(tokens.rest().all);
            }
        }
        return new Tokens(joined);
    }

    public boolean isEmpty() {
        return next == all.size();
    }

    /** Tells whether some keywords or symbols, given with spaces between them, come next. */
    public boolean at(String words) {
        int at = next;
        for (String word : words.split(" ", -1)) {
            if (at == all.size() || !all.get(at++).is(word)) {
                return false;
            }
        }
        return true;
    }

    public boolean at(Token.Kind kind) {
        return !isEmpty() && all.get(next).kind() == kind;
    }

    public boolean atAny(String... choices) {
        return Stream.of(choices).anyMatch(this::at);
    }

    /** Takes the first of some choices that comes next, and tells whether one did. */
    public boolean take(String... choices) {
        for (String words : choices) {
            if (at(words)) {
                next += words.split(" ", -1).length;
                return true;
            }
        }
        return false;
    }

    public void expect(String words) {
        if (!take(words)) {
            throw expected(words.toUpperCase(Locale.ROOT));
        }
    }

    public void expectEnd() {
        if (!isEmpty()) {
            throw expected("nothing more");
        }
    }

    public Token next() {
        if (isEmpty()) {
            throw expected("more");
        }
        return all.get(next++);
    }

    public boolean atName() {
        return !isEmpty() && all.get(next).isName();
    }

    public String name() {
        if (!atName()) {
            throw expected("a name");
        }
        return (String) requireNonNull(next().value());
    }

    /** Takes names that are joined by dots, and returns them so joined. */
    public String path() {
        StringJoiner path = new StringJoiner(".");
        do {
            path.add(name());
        } while (take("."));
        return path.toString();
    }

    /** Takes text in quotes, or a parameter that is text. */
    public String text() {
        if (isEmpty() || all.get(next).isName() || !(all.get(next).value() instanceof String text)) {
            throw expected("text in single quotes");
        }
        next++;
        return text;
    }

    /** Takes a whole number, or a parameter that is one. */
    public long number() {
        int sign = take("-") ? -1 : 1;
        Object value = isEmpty() ? null : all.get(next).value();
        BigDecimal number = value == null ? null : Decimals.of(value);
        if (number == null || number.scale() != 0 || number.unscaledValue().bitLength() >= Long.SIZE) {
            throw expected("a whole number");
        }
        next++;
        return sign * number.longValue();
    }

    /** Takes tokens up to the first of some keywords or symbols that lies in no brackets, or else all. */
    public Tokens until(String... ends) {
        int from = next;
        for (int depth = 0; !isEmpty() && (depth > 0 || !isEnd(from, ends)); next++) {
            depth += isAfter(from, ".") ? 0 : all.get(next).nesting();
            if (depth < 0) {
                throw expected("no closing bracket");
            }
        }
        if (from == next) {
            throw expected("an expression");
        }
        return new Tokens(all.subList(from, next));
    }

    /** A keyword after a dot is a name, and FROM after DISTINCT is part of a comparison. */
    private boolean isEnd(int from, String... ends) {
        return atAny(ends) && !isAfter(from, ".") && !(at("from") && isAfter(from, "distinct"));
    }

    private boolean isAfter(int from, String word) {
        return next > from && all.get(next - 1).is(word);
    }

    /** Takes items with commas between them. */
    public <T> List<T> list(Function<Tokens, T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.apply(this));
        } while (take(","));
        return items;
    }

    /** Takes such a list in parentheses, where it may be empty. */
    public <T> List<T> parenthesized(Function<Tokens, T> item) {
        expect("(");
        List<T> items = at(")") ? List.of() : list(item);
        expect(")");
        return items;
    }

    /** Takes all that is left. */
    public Tokens rest() {
        Tokens rest = copy();
        next = all.size();
        return rest;
    }

    /** Returns what is left, to be looked through without being taken. */
    public Tokens copy() {
        return new Tokens(all.subList(next, all.size()));
    }

    /** Returns what is left as SQL, without taking it. */
    public String sql() {
        StringBuilder sql = new StringBuilder();
        all.subList(next, all.size())
                .forEach(token -> sql.append(sql.isEmpty() ? "" : token.space()).append(token.sql()));
        return sql.toString();
    }

    /** Returns the start of what is left, to be shown. */
    public String withoutParameters() {
        StringBuilder sql = new StringBuilder();
        all.subList(next, all.size())
                .forEach(token -> sql.append(sql.isEmpty() ? "" : token.space())
                        .append(token.kind() == Token.Kind.PARAMETER ? "?" : token.sql()));
        return Display.text(sql, 1000);
    }

    public InvalidInputException expected(String what) {
        return new InvalidInputException("The statement does not parse: it should have " + what
                + (isEmpty() ? " at its end." : " at " + Display.brief(sql()) + "."));
    }
}
