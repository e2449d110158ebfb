package dev.lakehouse.benchmarks.data;

import dev.lakehouse.Decimal;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A struct within a struct, lists, a map and a list of structs. Some are null and some are empty. */
public record NestedOrder(
        long id,
        Instant placedAt,
        Customer customer,
        @Nullable List<String> tags,
        List<Long> related,
        @Nullable Map<String, String> attributes,
        List<Line> lines) {

    /** Who ordered. */
    public record Customer(long id, String name, @Nullable Address address) {}

    /** Where a customer lives. */
    public record Address(String city, int postcode, double latitude, double longitude) {}

    /** One product in an order. */
    public record Line(
            String product,
            int quantity,
            @Decimal(precision = 12, scale = 2) BigDecimal price) {}

    private static final int ROWS = 1_000_000;
    private static final double NULLS = 0.1;

    static Stream<NestedOrder> generate() {
        var random = new RandomValues(2);
        return LongStream.range(0, ROWS).mapToObj(id -> next(id, random));
    }

    private static NestedOrder next(long id, RandomValues random) {
        return new NestedOrder(
                id,
                random.moment(),
                new Customer(
                        random.id(), random.label("customer", 100_000), random.nullOr(NULLS, () -> address(random))),
                random.nullOr(NULLS, () -> random.list(4, () -> random.label("tag", 50))),
                random.list(6, random::id),
                random.nullOr(NULLS, () -> attributes(random)),
                random.list(6, () -> new Line(random.label("product", 10_000), 1 + random.below(20), random.money())));
    }

    private static Address address(RandomValues random) {
        return new Address(random.label("city", 1000), random.below(100_000), random.measure(), random.measure());
    }

    private static Map<String, String> attributes(RandomValues random) {
        Map<String, String> attributes = new LinkedHashMap<>();
        for (String key : random.list(4, () -> random.label("key", 20))) {
            attributes.put(key, random.label("value", 500));
        }
        return attributes;
    }
}
