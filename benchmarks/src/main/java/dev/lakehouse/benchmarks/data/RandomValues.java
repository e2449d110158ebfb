package dev.lakehouse.benchmarks.data;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Seeded values of each column type. {@link Random} gives the same sequence on every JVM. */
final class RandomValues {
    private static final LocalDate FIRST_DAY = LocalDate.of(2020, 1, 1);
    private static final Instant FIRST_MOMENT = Instant.parse("2020-01-01T00:00:00Z");
    private static final int DAYS = 2000;

    private final Random random;

    RandomValues(long seed) {
        this.random = new Random(seed);
    }

    /** Returns null with the given probability. */
    <T> @Nullable T nullOr(double probability, Supplier<T> value) {
        return random.nextDouble() < probability ? null : value.get();
    }

    /** Returns a list of none to {@code maxSize} elements. */
    <T> List<T> list(int maxSize, Supplier<T> element) {
        return Stream.generate(element).limit(below(maxSize + 1)).toList();
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    long id() {
        return random.nextLong() >>> 24;
    }

    boolean flag() {
        return random.nextBoolean();
    }

    float ratio() {
        return random.nextFloat();
    }

    double measure() {
        return random.nextDouble() * 1000;
    }

    BigDecimal money() {
        return BigDecimal.valueOf(below(10_000_000), 2);
    }

    LocalDate date() {
        return FIRST_DAY.plusDays(below(DAYS));
    }

    Instant moment() {
        return FIRST_MOMENT.plus(below(DAYS), ChronoUnit.DAYS).plusMillis(below(86_400_000));
    }

    /** Returns one of {@code distinct} strings. */
    String label(String prefix, int distinct) {
        return prefix + "-" + below(distinct);
    }

    /** Returns a string that hardly ever repeats. */
    String text() {
        return label("note", 1000) + " on " + Long.toString(id(), Character.MAX_RADIX);
    }
}
