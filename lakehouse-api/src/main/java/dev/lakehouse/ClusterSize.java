package dev.lakehouse;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How big the processes are that a {@link Compute.Cluster} starts. Null leaves a value to the engine.
 *
 * @param instances how many executors there are
 */
public record ClusterSize(
        Jvm driver, Jvm executor, @Nullable Integer instances) {
    /** Sets nothing. */
    public static final ClusterSize UNSET = new ClusterSize(Jvm.UNSET, Jvm.UNSET, null);

    /** Checks the values. */
    public ClusterSize {
        requireNonNull(driver, "driver");
        requireNonNull(executor, "executor");
        Jvm.checkCount("executors", instances);
    }

    /** Takes from another size each value that this one does not set. */
    public ClusterSize or(ClusterSize other) {
        return new ClusterSize(driver.or(other.driver), executor.or(other.executor), first(instances, other.instances));
    }

    private static <T> @Nullable T first(@Nullable T value, @Nullable T otherwise) {
        return value != null ? value : otherwise;
    }

    /**
     * The size of one process.
     *
     * @param memory the heap, such as {@code 512m} or {@code 2g}. A number alone is MiB. It is kept as {@code -Xmx} spells it
     * @param coreRequest the CPU that Kubernetes reserves, such as {@code 2} or {@code 500m}
     * @param coreLimit the CPU that Kubernetes allows
     */
    public record Jvm(
            @Nullable Integer cores,
            @Nullable String memory,
            @Nullable String coreRequest,
            @Nullable String coreLimit) {
        /** Sets nothing. */
        public static final Jvm UNSET = new Jvm(null, null, null, null);

        private static final Pattern MEMORY = Pattern.compile("(?i)0*[1-9]\\d*([kmgt]b?)?");
        private static final Pattern CPU = Pattern.compile("\\d+m|\\d*\\.?\\d+");

        /** Checks the values. */
        public Jvm {
            checkCount("cores", cores);
            check(memory, MEMORY, "a size such as 512m or 2g");
            check(coreRequest, CPU, "a number of cores, such as 2 or 500m");
            check(coreLimit, CPU, "a number of cores, such as 2 or 500m");
            if (memory != null) {
                memory = memory.toLowerCase(Locale.ROOT).replace("b", "").replaceFirst("\\d$", "$0m");
            }
        }

        private Jvm or(Jvm other) {
            return new Jvm(
                    first(cores, other.cores),
                    first(memory, other.memory),
                    first(coreRequest, other.coreRequest),
                    first(coreLimit, other.coreLimit));
        }

        /** In the outer class, it would make each of the two UNSET constants wait for the other. */
        private static void checkCount(String things, @Nullable Integer count) {
            if (count != null && count < 1) {
                throw new InvalidInputException(
                        "The number of " + things + " is " + count + ", and has to be at least 1.");
            }
        }

        private static void check(@Nullable String value, Pattern pattern, String expected) {
            if (value != null && !pattern.matcher(value).matches()) {
                throw new InvalidInputException("'" + value + "' is not " + expected + ".");
            }
        }
    }
}
