package dev.lakehouse.core.flow;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeEvent;
import dev.lakehouse.LakeListener;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Tells the listeners of one lakehouse what has happened. */
public final class Events {
    private final List<LakeListener> listeners;
    private final Set<Thread> telling = ConcurrentHashMap.newKeySet();
    private final AtomicLong lastId = new AtomicLong();

    public Events(List<LakeListener> listeners) {
        this.listeners = listeners;
    }

    public long nextId() {
        return lastId.incrementAndGet();
    }

    /** What a listener does itself is not told, since that might never end. */
    public void tell(Supplier<LakeEvent> happened) {
        if (listeners.isEmpty() || !telling.add(Thread.currentThread())) {
            return;
        }
        try {
            harmlessly(() -> {
                LakeEvent event = happened.get();
                listeners.forEach(listener -> harmlessly(() -> listener.onEvent(event)));
            });
        } finally {
            telling.remove(Thread.currentThread());
        }
    }

    /** Nothing may make a commit look as if it had failed: no failed assertion, and no checked exception from Kotlin. */
    private static void harmlessly(Runnable telling) {
        try {
            telling.run();
        } catch (Throwable e) {
            LoggerFactory.getLogger(Events.class).warn("A listener could not be told of an event", e);
        }
    }

    /** A write would wait for the very commit that the listener is hearing of. */
    public void checkNotListening() {
        if (telling.contains(Thread.currentThread())) {
            throw new InvalidInputException(
                    "A listener cannot write to its lakehouse. Hand the work to another thread.");
        }
    }
}
