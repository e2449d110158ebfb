package dev.lakehouse.testing;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Lakehouse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A clock that stands still until it is moved. Start it far enough in the past, since Iceberg takes no commit from the
 * future. See {@link LakehouseTest#clock()} and {@link Lakehouse.Builder#clock}.
 */
public final class TestClock extends Clock {
    private final AtomicReference<Instant> now;
    private final ZoneId zone;

    private TestClock(AtomicReference<Instant> now, ZoneId zone) {
        this.now = now;
        this.zone = zone;
    }

    /** Returns a clock in UTC. */
    public static TestClock at(Instant start) {
        return new TestClock(new AtomicReference<>(requireNonNull(start, "start")), ZoneOffset.UTC);
    }

    /** Moves the clock to a time. */
    public void set(Instant time) {
        now.set(requireNonNull(time, "time"));
    }

    /** Moves the clock on. */
    public void advance(Duration time) {
        now.updateAndGet(before -> before.plus(time));
    }

    @Override
    public Instant instant() {
        return requireNonNull(now.get());
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    /** Returns a clock that moves with this one. */
    @Override
    public TestClock withZone(ZoneId other) {
        return new TestClock(now, other);
    }

    @Override
    public String toString() {
        return "TestClock at " + instant();
    }
}
