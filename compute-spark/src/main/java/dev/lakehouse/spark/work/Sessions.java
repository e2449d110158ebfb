package dev.lakehouse.spark.work;

import dev.lakehouse.LakehouseException;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.metastore.Principals;
import dev.lakehouse.core.read.ReadContext;
import dev.lakehouse.server.EngineCatalog;
import dev.lakehouse.server.Errand;
import dev.lakehouse.spark.connect.Connection;
import dev.lakehouse.spark.driver.Address;
import dev.lakehouse.spark.driver.Driver;
import dev.lakehouse.spi.Store;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lends sessions, each to one piece of work at a time. A session's token opens the catalog only while it is lent. */
public final class Sessions implements AutoCloseable {
    private static final int MAX_IDLE = 8;

    private final Driver driver;
    private final Duration timeout;
    private final Map<String, String> given;
    private final Workers workers;
    private final EngineCatalog catalog;
    private final Map<String, Errand> errands = new ConcurrentHashMap<>();
    private final Set<Session> lent = ConcurrentHashMap.newKeySet();
    private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
    private @Nullable Connection connection;
    private volatile boolean closed;

    record Session(Connection connection, String id, String token) {
        static Session on(Connection connection) {
            return new Session(connection, UUID.randomUUID().toString(), Principals.newRandomText());
        }

        @Override
        public String toString() {
            return id;
        }
    }

    /** {@code given} has the user's settings for each session. */
    public Sessions(
            Driver driver, Duration timeout, Map<String, String> given, EngineCatalog.Place place, ReadContext reads) {
        this.driver = driver;
        this.timeout = timeout;
        this.given = given;
        this.workers = reads.workers();
        this.catalog = new EngineCatalog(place, reads, token -> Optional.ofNullable(errands.get(token)));
    }

    /** Tells whether each session gives a setting a value of its own, unless the user has. */
    public static boolean sets(String key) {
        return SessionSetup.DEFAULTS.containsKey(key) || key.equals(SessionSetup.EXCLUDED_RULES);
    }

    /** Starts the catalog, and checks that Spark answers, has Iceberg, and reaches it. */
    public void start(Store storage) {
        catalog.start();
        lend(Access.toNothing(storage), null).close();
    }

    /** {@code limit} is how long each statement may work. */
    public Lease lend(Access access, @Nullable Duration limit) {
        Connection current = connection();
        for (Session session = idle.poll(); session != null; session = idle.poll()) {
            if (session.connection().equals(current)) {
                try {
                    return start(session, false, access, limit);
                } catch (LakehouseException e) {
                    // The server forgets sessions that have long been idle. Any other fault shows again below.
                    Cancellation.check();
                    break;
                }
            }
        }
        try {
            return start(Session.on(current), true, access, limit);
        } catch (StorageException e) {
            Connection successor = connection();
            if (successor.equals(current)) {
                throw e;
            }
            return start(Session.on(successor), true, access, limit);
        }
    }

    private Lease start(Session session, boolean isNew, Access access, @Nullable Duration limit) {
        Lease lease = new Lease(this, session, access, limit, timeout);
        errands.put(session.token(), access);
        lent.add(session);
        try {
            lease.prepare(new SessionSetup(session, isNew, given, catalog.uri(), access.hadoopSettings(), timeout));
            return lease;
        } catch (RuntimeException e) {
            takeBack(session, false);
            throw e;
        }
    }

    private Connection connection() {
        checkOpen();
        Address address = driver.address();
        synchronized (this) {
            checkOpen();
            if (connection == null || !connection.address().equals(address)) {
                Optional.ofNullable(connection).ifPresent(Connection::close);
                connection = new Connection(address, workers);
            }
            return connection;
        }
    }

    void abandon(Session broken) {
        driver.abandon(broken.connection().address());
    }

    void checkOpen() {
        if (closed) {
            throw Workers.closedError();
        }
    }

    /** A session in which something may still be running is never lent again. */
    void takeBack(Session session, boolean quiet) {
        errands.remove(session.token());
        lent.remove(session);
        if (quiet && idle.size() < MAX_IDLE) {
            idle.push(session);
        } else {
            session.connection().release(session.id());
        }
    }

    @Override
    public void close() {
        try (catalog;
                driver) {
            synchronized (this) {
                closed = true;
                errands.clear();
                Stream.concat(lent.stream(), idle.stream())
                        .forEach(session -> session.connection().release(session.id()));
                Optional.ofNullable(connection).ifPresent(Connection::close);
            }
        }
    }
}
