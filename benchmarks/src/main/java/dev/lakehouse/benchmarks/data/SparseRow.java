package dev.lakehouse.benchmarks.data;

import dev.lakehouse.Decimal;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Twenty columns of mixed types, in which nine values in ten are null. */
public record SparseRow(
        @Nullable Long userId,
        @Nullable Long sessionId,
        @Nullable Long deviceId,
        @Nullable Integer status,
        @Nullable Integer attempts,
        @Nullable Integer durationMillis,
        @Nullable Boolean active,
        @Nullable Boolean verified,
        @Nullable Float score,
        @Nullable Double weight,
        @Nullable Double distance,
        @Decimal(precision = 12, scale = 2) @Nullable BigDecimal price,
        @Decimal(precision = 12, scale = 2) @Nullable BigDecimal refund,
        @Nullable LocalDate openedOn,
        @Nullable LocalDate closedOn,
        @Nullable Instant seenAt,
        @Nullable String country,
        @Nullable String channel,
        @Nullable String campaign,
        @Nullable String note) {

    private static final int ROWS = 3_000_000;
    private static final double NULLS = 0.9;

    static Stream<SparseRow> generate() {
        var random = new RandomValues(1);
        return Stream.generate(() -> next(random)).limit(ROWS);
    }

    private static SparseRow next(RandomValues random) {
        return new SparseRow(
                random.nullOr(NULLS, random::id),
                random.nullOr(NULLS, random::id),
                random.nullOr(NULLS, () -> (long) random.below(5000)),
                random.nullOr(NULLS, () -> random.below(8)),
                random.nullOr(NULLS, () -> random.below(100)),
                random.nullOr(NULLS, () -> random.below(1_000_000)),
                random.nullOr(NULLS, random::flag),
                random.nullOr(NULLS, random::flag),
                random.nullOr(NULLS, random::ratio),
                random.nullOr(NULLS, random::measure),
                random.nullOr(NULLS, random::measure),
                random.nullOr(NULLS, random::money),
                random.nullOr(NULLS, random::money),
                random.nullOr(NULLS, random::date),
                random.nullOr(NULLS, random::date),
                random.nullOr(NULLS, random::moment),
                random.nullOr(NULLS, () -> random.label("country", 200)),
                random.nullOr(NULLS, () -> random.label("channel", 5)),
                random.nullOr(NULLS, () -> random.label("campaign", 20_000)),
                random.nullOr(NULLS, random::text));
    }
}
