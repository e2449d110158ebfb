package dev.lakehouse.core;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs a test's work on threads that start together. */
public final class Threads {
    private Threads() {}

    /** Returns once all have ended, and throws if one failed. */
    public static void run(int count, IntConsumer work) {
        java.util.concurrent.Phaser start = new java.util.concurrent.Phaser(count);
        CompletableFuture.allOf(IntStream.range(0, count)
                        .mapToObj(number -> CompletableFuture.runAsync(
                                () -> {
                                    start.arriveAndAwaitAdvance();
                                    work.accept(number);
                                },
                                task -> new Thread(task).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
