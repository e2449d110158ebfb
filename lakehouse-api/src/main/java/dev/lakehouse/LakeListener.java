package dev.lakehouse;

/**
 * Hears of commits, scans and jobs, on the thread that does the work. So it should be quick, and may not write to the
 * lakehouse. An exception from it is logged, and changes nothing.
 *
 * <pre>{@code
 * Lakehouse.builder().local(folder).listener(event -> {
 *     if (event instanceof LakeEvent.Committed commit) {
 *         cache.invalidate(commit.table());
 *     }
 * });
 * }</pre>
 */
@FunctionalInterface
public interface LakeListener {
    /** Takes one event. Many threads may call this at once. */
    void onEvent(LakeEvent event);
}
