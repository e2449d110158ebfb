package dev.lakehouse.duckdb.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.sql.syntax.SqlText;
import dev.lakehouse.core.sql.syntax.Token;
import dev.lakehouse.core.sql.syntax.Tokens;
import dev.lakehouse.duckdb.engine.Session;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A query as DuckDB's parser gives it.
 *
 * @param names every word and name in it, {@linkplain Tree#fold folded}. It can use no other columns, except through a star
 */
record Parsed(JsonNode node, Set<String> names) {
    private static final Pattern REPEAT = Pattern.compile("(?s)(.{1,255})_\\d{1,4}");

    static Parsed of(Tokens query, Session session) {
        Tokens tokens = AsOf.rewrite(query.copy());
        JsonNode answer = Tree.read(session.value(
                "SELECT CAST(json_serialize_sql(" + SqlText.text(tokens.sql()) + ") AS VARCHAR) AS tree"));
        if (answer.path("error").asBoolean()) {
            throw Tree.text(answer, "error_type").equals("not implemented")
                    ? new UnsupportedFeatureException(
                            "The statement " + Display.brief(query.sql())
                                    + " is not supported. docs/sql.md lists those that are. A PIVOT has to list its values with IN.")
                    : new InvalidInputException(
                            "The statement does not parse: " + Tree.text(answer, "error_message") + ".");
        } else if (answer.path("statements").size() != 1) {
            throw new InvalidInputException("The statement is empty.");
        }
        Set<String> names = new HashSet<>();
        while (!tokens.isEmpty()) {
            Token token = tokens.next();
            if (token.isName()) {
                String name = Tree.fold((String) requireNonNull(token.value()));
                names.add(name);
                // DuckDB calls the second column of one name name_1.
                for (Matcher repeat = REPEAT.matcher(name); repeat.matches(); repeat.reset(repeat.group(1))) {
                    names.add(repeat.group(1));
                }
            }
        }
        return new Parsed(answer.path("statements").path(0).path("node"), names);
    }
}
