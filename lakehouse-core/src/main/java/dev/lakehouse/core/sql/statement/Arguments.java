package dev.lakehouse.core.sql.statement;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.filter.TextValues;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The arguments of one CALL, given by position or by name. */
final class Arguments {
    private final String procedure;
    private final Map<String, Object> values = new HashMap<>();

    /**
     * Takes the arguments, and refuses any that would be ignored.
     *
     * @param parameters Spark's, in its order, with spaces between. One that starts with a minus is not supported
     */
    Arguments(Context context, Tokens tokens, String procedure, String parameters) {
        this.procedure = procedure;
        List<String> names = List.of(parameters.split(" ", -1));
        Set<String> given = new HashSet<>();
        tokens.parenthesized(any -> {
            Tokens ahead = tokens.copy();
            boolean named = ahead.next().isName() && ahead.atAny("= >", ": =");
            String name = named
                    ? tokens.name().toLowerCase(Locale.ROOT)
                    : given.size() < names.size() ? names.get(given.size()).replace("-", "") : "";
            tokens.take("= >", ": =");
            Object value = value(context, tokens);
            if (!given.add(name) || (!names.contains(name) && (value != null || !names.contains("-" + name)))) {
                throw new InvalidInputException(procedure + " takes each of "
                        + names.stream().filter(known -> !known.startsWith("-")).toList() + " once, and no '" + name
                        + "'.");
            }
            return value != null && values.put(name, value) == null;
        });
        tokens.expectEnd();
    }

    /** Spark spells a list {@code array(1, 2)}, and a map {@code map('key', 'value')}. */
    private static @Nullable Object value(Context context, Tokens tokens) {
        boolean map = tokens.at("map (");
        if (!map && !tokens.at("array (")) {
            return context.value(tokens.until(",", ")"));
        }
        tokens.next();
        List<String> items = tokens.parenthesized(item -> String.valueOf(context.value(item.until(",", ")"))));
        if (map && items.size() % 2 != 0) {
            throw tokens.expected("a value for each key of its map");
        }
        return map
                ? IntStream.range(0, items.size() / 2)
                        .boxed()
                        .collect(Collectors.toMap(
                                i -> items.get(2 * i), i -> items.get(2 * i + 1), (first, last) -> last))
                : items;
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name)).map(Object::toString);
    }

    Optional<Long> number(String name) {
        return text(name).map(text -> toNumber(name, text));
    }

    long toNumber(String name, String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw wrong(name, "a whole number");
        }
    }

    Optional<Instant> time(String name) {
        return Optional.ofNullable(values.get(name)).map(TextValues::instant);
    }

    boolean flag(String name, boolean otherwise) {
        if (!(values.getOrDefault(name, otherwise) instanceof Boolean flag)) {
            throw wrong(name, "true or false");
        }
        return flag;
    }

    List<String> list(String name) {
        if (!(values.getOrDefault(name, List.of()) instanceof List<?> list)
                || (list.isEmpty() && values.containsKey(name))) {
            throw wrong(name, "an array that is not empty");
        }
        return list.stream().map(String::valueOf).toList();
    }

    Map<String, String> map(String name) {
        if (!(values.getOrDefault(name, Map.of()) instanceof Map<?, ?> map)) {
            throw wrong(name, "a map");
        }
        Map<String, String> texts = new TreeMap<>();
        map.forEach((key, value) -> texts.put(String.valueOf(key), String.valueOf(value)));
        return texts;
    }

    String requireText(String name) {
        return text(name).orElseThrow(() -> wrong(name, "given"));
    }

    long requireNumber(String name) {
        return toNumber(name, requireText(name));
    }

    InvalidInputException wrong(String name, String wanted) {
        return new InvalidInputException("The argument " + name + " of " + procedure + " has to be " + wanted + ".");
    }
}
