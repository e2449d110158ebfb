package dev.lakehouse.core.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.Compute;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
    private final Workers workers = new Workers(Compute.embedded().threads(3).memory(40 << 20));

    @AfterEach
    void close() {
        workers.close();
    }

    @Test
    void itemsKeepTheOrderOfTheirSources() {
        Cursor<Cursor<Integer>> sources = Cursor.over(
                        IntStream.range(0, 500).boxed().toList())
                .map(source -> Cursor.over(
                        IntStream.range(20 * source, 20 * source + 20).boxed().toList()));
        List<Integer> items = new ArrayList<>();

        new ReadAhead<>(workers, sources, item -> 300_000).drain(items::add);

        assertThat(items).isEqualTo(IntStream.range(0, 10_000).boxed().toList());
    }

    @Test
    void endlessSourcesAreReadOnlyALittleAheadAndNotAtAllOnceClosed() {
        AtomicInteger produced = new AtomicInteger();
        Cursor<Integer> items = new ReadAhead<>(workers, () -> produced::incrementAndGet, item -> 1 << 19);

        items.next();
        items.next();
        items.close();
        int atClose = produced.get();
        workers.close();

        assertThat(atClose)
                .as("two taken, and two buffered for each of five sources")
                .isLessThanOrEqualTo(12);
        assertThat(produced).hasValue(atClose);
    }

    @Test
    void aFailureComesInItsPlace() {
        Cursor<Integer> quotients = ReadAhead.map(workers, Cursor.over(List.of(1, 2, 0, 3)), divisor -> 6 / divisor);
        List<Integer> items = new ArrayList<>();

        assertThatThrownBy(() -> quotients.drain(items::add)).isInstanceOf(ArithmeticException.class);
        assertThat(items).containsExactly(6, 3);
    }
}
