package dev.lakehouse.core.access;

import dev.lakehouse.Governance.AuditEntry;
import dev.lakehouse.core.flow.Routine;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.metastore.AuditTable;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Collects decisions, and stores them once a second, so that no call waits for a disk to be recorded. Equal ones of a second share an entry. */
public final class AuditLog implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final int MAX_OBJECT_LENGTH = 2000;

    /** With so many waiting, a call stores them itself, and fails if that fails. */
    private static final int MAX_WAITING = 10_000;

    private final AuditTable table;
    private final Object storing = new Object();
    private Map<Decision, AuditEntry> waiting = new LinkedHashMap<>();
    private @Nullable Routine routine;
    private boolean closed;

    private record Decision(String principal, String action, String object, boolean allowed) {}

    AuditLog(AuditTable table) {
        this.table = table;
    }

    public void record(String principal, String action, String object, boolean allowed) {
        String brief = object.substring(0, Math.min(object.length(), MAX_OBJECT_LENGTH))
                .replace('\0', ' ');
        if (add(new AuditEntry(Instant.now(), principal, action, brief, allowed, 1)) >= MAX_WAITING) {
            flush();
        }
    }

    private synchronized int add(AuditEntry entry) {
        if (closed) {
            throw Workers.closedError();
        } else if (routine == null) {
            routine = new Routine("lakehouse-audit", INTERVAL, this::flush);
            routine.start();
        }
        merge(entry, waiting);
        return waiting.size();
    }

    private static void merge(AuditEntry entry, Map<Decision, AuditEntry> entries) {
        entries.merge(
                new Decision(entry.principal(), entry.action(), entry.object(), entry.allowed()),
                entry,
                (first, next) -> new AuditEntry(
                        first.at(),
                        first.principal(),
                        first.action(),
                        first.object(),
                        first.allowed(),
                        first.times() + next.times()));
    }

    /** Returns once all that was recorded before is stored. */
    public void flush() {
        synchronized (storing) {
            Map<Decision, AuditEntry> taken = swap(new LinkedHashMap<>());
            try {
                if (!taken.isEmpty()) {
                    table.add(List.copyOf(taken.values()));
                }
            } catch (RuntimeException e) {
                putBack(taken);
                throw e;
            }
        }
    }

    private synchronized Map<Decision, AuditEntry> swap(Map<Decision, AuditEntry> next) {
        Map<Decision, AuditEntry> before = waiting;
        waiting = next;
        return before;
    }

    private synchronized void putBack(Map<Decision, AuditEntry> earlier) {
        swap(earlier).values().forEach(entry -> merge(entry, earlier));
    }

    public AuditTable table() {
        flush();
        return table;
    }

    @Override
    public void close() {
        Routine started;
        synchronized (this) {
            closed = true;
            started = routine;
        }
        Optional.ofNullable(started).ifPresent(Routine::close);
        try {
            flush();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(AuditLog.class).warn("The last entries of the audit trail could not be stored", e);
        }
    }
}
