package dev.lakehouse.core.stream;

import dev.lakehouse.Commit;
import dev.lakehouse.core.column.StructVector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The rows of one commit, between those who write them and the thread that stores them. The lock of their {@link Intake} guards it. */
final class Segment {
    final long startedAt = System.nanoTime();
    final Deque<StructVector> waiting = new ArrayDeque<>();
    final Outcome outcome = new Outcome();
    long bytes;
    boolean sealed;

    @Nullable
    String position;

    /** The writers of all its rows hold it, and none of them may decide it for the others. */
    static final class Outcome extends CompletableFuture<Commit> {
        void succeed(Commit commit) {
            super.complete(commit);
        }

        void fail(Throwable failure) {
            super.completeExceptionally(failure);
        }

        @Override
        public boolean cancel(boolean interrupt) {
            return false;
        }

        @Override
        public boolean complete(Commit commit) {
            return false;
        }

        @Override
        public boolean completeExceptionally(Throwable failure) {
            return false;
        }

        @Override
        public CompletableFuture<Commit> orTimeout(long timeout, TimeUnit unit) {
            return copy().orTimeout(timeout, unit);
        }

        @Override
        public CompletableFuture<Commit> completeOnTimeout(Commit value, long timeout, TimeUnit unit) {
            return copy().completeOnTimeout(value, timeout, unit);
        }
    }
}
