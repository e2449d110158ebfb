package dev.lakehouse.benchmarks.trial;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** Follows this JVM's heap from one collection to the next. */
final class HeapWatch {
    private final long before;
    private final AtomicLong peak;

    private HeapWatch(long before) {
        this.before = before;
        this.peak = new AtomicLong(before);
    }

    /** Collects what setting up left behind, and watches from then on. */
    static HeapWatch start() {
        System.gc();
        var watch = new HeapWatch(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector)
                    .addNotificationListener((event, unused) -> watch.collected(event), null, null);
        }
        return watch;
    }

    HeapUse soFar() {
        return new HeapUse(before, peak.get());
    }

    private void collected(Notification event) {
        Map<String, MemoryUsage> after = GarbageCollectionNotificationInfo.from((CompositeData) event.getUserData())
                .getGcInfo()
                .getMemoryUsageAfterGc();
        long used = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            MemoryUsage usage = after.get(pool.getName());
            if (pool.getType() == MemoryType.HEAP && usage != null) {
                used += usage.getUsed();
            }
        }
        peak.accumulateAndGet(used, Math::max);
    }
}
