package dev.lakehouse.core.flow;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.function.ToLongFunction;

/** Makes caches that are bounded in bytes and start no threads. */
public final class Caches {
    private Caches() {}

    /** Returns a cache that keeps a value only while something else refers to it. */
    public static <K, V> Cache<K, V> whileInUse() {
        return Caffeine.newBuilder().executor(Runnable::run).weakValues().build();
    }

    public static <K, V> Cache<K, V> of(long maxBytes, ToLongFunction<V> byteSize) {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxBytes)
                .weigher((K key, V value) -> (int) Math.min(Integer.MAX_VALUE, byteSize.applyAsLong(value)))
                .build();
    }
}
