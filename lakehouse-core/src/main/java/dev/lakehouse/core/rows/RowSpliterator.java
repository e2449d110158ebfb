package dev.lakehouse.core.rows;

import dev.lakehouse.CancelledException;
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
    private boolean closed;
    private boolean complete;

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

    void close() {
        closed = true;
        parts.close();
    }

    private boolean nextPart() {
        if (complete) {
            return false;
        } else if (closed) {
            // An iterator that outlives its stream must not take the stop for the end of the rows.
            throw new CancelledException("The stream was closed, or had failed, before all its rows were read.");
        }
        part = List.of();
        next = 0;
        try {
            Cancellation.check();
            part = Objects.requireNonNullElse(parts.next(), part);
            complete = part.isEmpty();
        } finally {
            if (part.isEmpty()) {
                close();
            }
        }
        return !complete;
    }
}
