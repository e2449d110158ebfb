package dev.lakehouse.core.pipeline;

import dev.lakehouse.core.sql.syntax.Token;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the text of a query shows, before its tables exist and whichever engine will run it. It errs on the side of more.
 *
 * @param names what stands where a table could
 * @param versioned whether it asks for a version of some table
 */
record Mentions(Set<String> names, Set<String> words, boolean versioned) {
    private static final String[] BEFORE_TABLE = {"from", "join", "table", "pivot", "unpivot", "summarize", "describe"};
    private static final String[] AFTER_TABLES = {"select", "where", "group by", "having", "qualify", "order by"};

    static Mentions of(Tokens query) {
        Set<String> names = new LinkedHashSet<>();
        Set<String> words = new LinkedHashSet<>();
        boolean versioned = false;
        // For each open bracket, whether a FROM clause goes on in it.
        Deque<Boolean> inFrom = new ArrayDeque<>(List.of(false));
        Token last = null;
        for (Tokens tokens = query.copy(); !tokens.isEmpty(); ) {
            boolean isField = last != null && last.is(".");
            boolean isTableNext = !isField && tokens.atAny(BEFORE_TABLE);
            versioned |= tokens.atAny("as of", "at (");
            Stream.of("age (", "using sample").filter(tokens::at).forEach(words::add);
            if (isTableNext || (!isField && tokens.atAny(AFTER_TABLES))) {
                inFrom.pop();
                inFrom.push(isTableNext);
            }
            last = tokens.next();
            if (last.is("(")) {
                inFrom.push(inFrom.element());
            } else if (last.is(")") && inFrom.size() > 1) {
                inFrom.pop();
            } else if (last.isName()) {
                words.add(String.valueOf(last.value()).toLowerCase(Locale.ROOT));
            }
            if (isTableNext || (inFrom.element() && (last.is("(") || last.is(",")))) {
                nameAt(tokens.copy()).ifPresent(names::add);
            }
        }
        return new Mentions(names, words, versioned);
    }

    private static Optional<String> nameAt(Tokens tokens) {
        List<String> parts = new ArrayList<>();
        while ((tokens.atName() || tokens.at(Token.Kind.TEXT))
                && parts.add(String.valueOf(tokens.next().value()))) {
            if (tokens.take(":")) {
                // That was an alias, which DuckDB allows in front.
                parts.clear();
            } else if (!tokens.take(".")) {
                return Optional.of(String.join(".", parts));
            }
        }
        return Optional.empty();
    }
}
