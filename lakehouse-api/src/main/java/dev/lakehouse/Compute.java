package dev.lakehouse;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** What does a lakehouse's work. */
public sealed interface Compute {
    /** Works in this JVM, with a thread for each processor and a quarter of the heap. */
    static Embedded embedded() {
        Runtime runtime = Runtime.getRuntime();
        return new Embedded(
                runtime.availableProcessors(),
                Math.max(Embedded.MIN_MEMORY, runtime.maxMemory() / 4),
                Path.of(System.getProperty("java.io.tmpdir")));
    }

    /**
     * Compute in this JVM. Immutable: each setter returns a changed copy.
     *
     * @param threads how many threads decode and encode, beside the caller's
     * @param memory the bytes of heap that buffers and caches may take
     * @param spillFolder where rows wait when a partitioned or sorted write outgrows that memory
     */
    record Embedded(int threads, long memory, Path spillFolder) implements Compute {
        private static final long MIN_MEMORY = 1 << 20;

        /** Checks the values. */
        public Embedded {
            if (threads < 1) {
                throw new InvalidInputException("Compute needs at least one thread, not " + threads + ".");
            }
            if (memory < MIN_MEMORY) {
                throw new InvalidInputException(
                        "Compute needs at least " + MIN_MEMORY + " bytes of memory, not " + memory + ".");
            }
            requireNonNull(spillFolder, "spillFolder");
        }

        /** Sets the number of worker threads. */
        public Embedded threads(int count) {
            return new Embedded(count, memory, spillFolder);
        }

        /** Sets the memory budget, in bytes. */
        public Embedded memory(long bytes) {
            return new Embedded(threads, bytes, spillFolder);
        }

        /** Sets the folder for temporary files. */
        public Embedded spillFolder(Path folder) {
            return new Embedded(threads, memory, folder);
        }
    }
}
