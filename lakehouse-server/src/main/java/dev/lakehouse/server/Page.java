package dev.lakehouse.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.responses.ListTablesResponse;
import org.jspecify.annotations.Nullable;

/**
 * A part of a listing. Its token holds its last name, so that what is created or dropped meanwhile makes no other name go missing or appear twice.
 *
 * @param next null on the last page
 */
record Page<T>(List<T> items, @Nullable String next) {
    static <T> Page<T> of(List<T> all, Function<T, String> name, Call call) {
        Optional<String> token = call.query("pageToken");
        String after = new String(Base64.getUrlDecoder().decode(token.orElse("")), UTF_8);
        int size = call.query("pageSize").map(Page::size).orElse(Integer.MAX_VALUE);
        List<T> rest = all.stream()
                .filter(item -> name.apply(item).compareTo(after) > 0)
                .sorted(Comparator.comparing(name))
                .toList();
        return token.isEmpty() || rest.size() <= size
                ? new Page<>(rest, null)
                : new Page<>(
                        rest.subList(0, size),
                        Base64.getUrlEncoder()
                                .withoutPadding()
                                .encodeToString(name.apply(rest.get(size - 1)).getBytes(UTF_8)));
    }

    static Reply ofNames(List<TableIdentifier> all, Call call) {
        Page<TableIdentifier> page = of(all, TableIdentifier::name, call);
        return Reply.of(ListTablesResponse.builder()
                .addAll(page.items())
                .nextPageToken(page.next())
                .build());
    }

    private static int size(String text) {
        if (!text.matches("[1-9]\\d{0,17}")) {
            throw new InvalidInputException(
                    "The pageSize is " + Display.brief(text) + ", and has to be a number from 1 up.");
        }
        return (int) Math.min(Long.parseLong(text), Integer.MAX_VALUE);
    }
}
