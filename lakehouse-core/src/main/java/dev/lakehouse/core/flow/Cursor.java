package dev.lakehouse.core.flow;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A lazy sequence that is read once, by one thread at a time. */
@FunctionalInterface
public interface Cursor<T> extends AutoCloseable {
    static <T> Cursor<T> over(Iterable<? extends T> items) {
        Iterator<? extends T> iterator = items.iterator();
        return () -> iterator.hasNext() ? iterator.next() : null;
    }

    /** Returns a cursor over one item, which is computed when it is asked for. */
    static <T> Cursor<T> once(Supplier<? extends T> item) {
        return Cursor.<Supplier<? extends T>>over(List.of(item)).map(Supplier::get);
    }

    /** Returns the next item, or null at the end. */
    @Nullable
    T next();

    /** Stops any work that is under way. */
    @Override
    default void close() {}

    default <R> Cursor<R> map(Function<? super T, ? extends R> change) {
        Cursor<R> changed = () -> {
            T item = next();
            return item == null ? null : change.apply(item);
        };
        return changed.onClose(this::close);
    }

    default <R> Cursor<R> flatMap(Function<? super T, Cursor<R>> expand) {
        Cursor<T> outer = this;
        return new Cursor<>() {
            private Cursor<R> inner = () -> null;

            @Override
            public @Nullable R next() {
                R item = inner.next();
                while (item == null) {
                    T source = outer.next();
                    if (source == null) {
                        return null;
                    }
                    inner.close();
                    inner = expand.apply(source);
                    item = inner.next();
                }
                return item;
            }

            @Override
            public void close() {
                try (outer) {
                    inner.close();
                }
            }
        };
    }

    /** Gives the items in lists, each of which ends once it has some weight. */
    default Cursor<List<T>> grouped(long weight, ToLongFunction<? super T> weigh) {
        Cursor<List<T>> groups = () -> {
            List<T> group = new ArrayList<>();
            for (long sum = 0; group.isEmpty() || sum < weight; ) {
                T item = next();
                if (item == null) {
                    break;
                }
                Cancellation.check();
                group.add(item);
                sum += weigh.applyAsLong(item);
            }
            return group.isEmpty() ? null : group;
        };
        return groups.onClose(this::close);
    }

    /** Returns these items, and then those of a cursor that is made once these have ended. */
    default Cursor<T> then(Supplier<Cursor<T>> rest) {
        return Cursor.<Supplier<Cursor<T>>>over(List.of(() -> this, rest))
                .flatMap(Supplier::get)
                .onClose(this::close);
    }

    /** Returns the same items, and runs an action after this cursor's own {@link #close()}. */
    default Cursor<T> onClose(Runnable action) {
        Cursor<T> source = this;
        return new Cursor<>() {
            @Override
            public @Nullable T next() {
                return source.next();
            }

            @Override
            public void close() {
                try {
                    source.close();
                } finally {
                    action.run();
                }
            }
        };
    }

    /** Reads every item, unless the thread is interrupted, and closes the cursor. */
    default void drain(Consumer<? super T> action) {
        try (Cursor<T> items = this) {
            for (T item = items.next(); item != null; item = items.next()) {
                Cancellation.check();
                action.accept(item);
            }
        }
    }
}
