package dev.lakehouse;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What does a lakehouse's work. */
public sealed interface Compute {
    /** Works in this JVM, with a thread for each processor and a quarter of the heap. */
    static Embedded embedded() {
        Runtime runtime = Runtime.getRuntime();
        return new Embedded(
                runtime.availableProcessors(),
                Math.max(Embedded.MIN_MEMORY, runtime.maxMemory() / 4),
                Path.of(System.getProperty("java.io.tmpdir")),
                Embedded.DEFAULT_DISK_CACHE,
                null,
                List.of());
    }

    /** Returns the settings of the work that this JVM does. */
    Embedded local();

    /** Compute that hands SQL and maintenance to other machines, such as {@code SparkCompute} in {@code compute-spark}. */
    non-sealed interface Cluster extends Compute {}

    /**
     * Compute in this JVM. Immutable: each setter returns a changed copy.
     *
     * @param threads how many threads decode and encode, beside the caller's, and how many run SQL
     * @param memory the bytes of heap that buffers and caches may take. SQL may take as many outside the heap
     * @param spillFolder where rows wait when work outgrows that memory, and where SQL keeps its local copies
     * @param diskCache the bytes of local copies that are kept between queries
     * @param sqlTimeout how long a query may work, or null for no limit
     * @param readableFolders the folders in which SQL may read files
     */
    record Embedded(
            int threads,
            long memory,
            Path spillFolder,
            long diskCache,
            @Nullable Duration sqlTimeout,
            List<Path> readableFolders)
            implements Compute {
        private static final long MIN_MEMORY = 1 << 20;
        private static final long DEFAULT_DISK_CACHE = 2L << 30;

        /** Checks the values. */
        public Embedded {
            if (threads < 1) {
                throw new InvalidInputException("Compute needs at least one thread, not " + threads + ".");
            } else if (memory < MIN_MEMORY) {
                throw new InvalidInputException(
                        "Compute needs at least " + MIN_MEMORY + " bytes of memory, not " + memory + ".");
            } else if (diskCache < 0) {
                throw new InvalidInputException("The disk cache is " + diskCache + " bytes, and cannot be negative.");
            } else if (sqlTimeout != null && sqlTimeout.compareTo(Duration.ZERO) <= 0) {
                throw new InvalidInputException("The SQL timeout is " + sqlTimeout + ", and has to be positive.");
            }
            requireNonNull(spillFolder, "spillFolder");
            readableFolders = List.copyOf(readableFolders);
        }

        @Override
        public Embedded local() {
            return this;
        }

        /** Sets the number of worker threads. */
        public Embedded threads(int count) {
            return new Embedded(count, memory, spillFolder, diskCache, sqlTimeout, readableFolders);
        }

        /** Sets the memory budget, in bytes. */
        public Embedded memory(long bytes) {
            return new Embedded(threads, bytes, spillFolder, diskCache, sqlTimeout, readableFolders);
        }

        /** Sets the folder for temporary files. */
        public Embedded spillFolder(Path folder) {
            return new Embedded(threads, memory, folder, diskCache, sqlTimeout, readableFolders);
        }

        /** Sets how many bytes of remote columns SQL keeps on disk between queries. The default is 2 GiB. */
        public Embedded diskCache(long bytes) {
            return new Embedded(threads, memory, spillFolder, bytes, sqlTimeout, readableFolders);
        }

        /** Cancels a query that has worked for this long. The time that its reader takes over the rows does not count. */
        public Embedded sqlTimeout(Duration limit) {
            return new Embedded(
                    threads, memory, spillFolder, diskCache, requireNonNull(limit, "limit"), readableFolders);
        }

        /** Lets SQL read the files below one more folder, as in {@code read_csv(...)}. The warehouse stays closed to it. */
        public Embedded allowReading(Path folder) {
            return new Embedded(
                    threads,
                    memory,
                    spillFolder,
                    diskCache,
                    sqlTimeout,
                    Stream.concat(readableFolders.stream(), Stream.of(folder)).toList());
        }
    }
}
