package dev.lakehouse.core.rows;

import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.flow.Cursor;
import java.util.List;
import java.util.Objects;
import java.util.Spliterators;
import java.util.function.Consumer;

/** Walks lists of rows, and closes their cursor at the end or on a failure. */
final class RowSpliterator<T> extends Spliterators.AbstractSpliterator<T> {
    private final Cursor<List<T>> parts;
    private List<T> part = List.of();
    private int next;

    RowSpliterator(Cursor<List<T>> parts) {
        super(Long.MAX_VALUE, ORDERED);
        this.parts = parts;
    }

    @Override
    public boolean tryAdvance(Consumer<? super T> action) {
        if (next == part.size() && !nextPart()) {
            return false;
        }
        action.accept(part.get(next++));
        return true;
    }

    private boolean nextPart() {
        part = List.of();
        next = 0;
        try {
            Cancellation.check();
            part = Objects.requireNonNullElse(parts.next(), part);
        } finally {
            if (part.isEmpty()) {
                parts.close();
            }
        }
        return !part.isEmpty();
    }
}
