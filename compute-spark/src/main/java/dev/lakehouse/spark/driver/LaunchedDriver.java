package dev.lakehouse.spark.driver;

import dev.lakehouse.CancelledException;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.flow.Failures;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A driver that is started when it is first needed, and again whenever it is found dead. */
public final class LaunchedDriver implements Driver {
    private static final long POLL_MILLIS = 50;
    private static final Duration PROBE = Duration.ofSeconds(5);

    private final Launch launch;
    private final Path spillFolder;
    private final Duration timeout;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile boolean closed;
    private @Nullable DriverProcess running;

    public LaunchedDriver(Launch launch, Path spillFolder, Duration timeout) {
        this.launch = launch;
        this.spillFolder = spillFolder;
        this.timeout = timeout;
    }

    @Override
    public Address address() {
        long began = System.nanoTime();
        try {
            lock.lockInterruptibly();
            try {
                checkWanted();
                if (running == null || !running.process().isAlive()) {
                    stop();
                    running = start(began);
                }
                return running.address();
            } finally {
                lock.unlock();
            }
        } catch (InterruptedException e) {
            throw Cancellation.interrupted(e);
        } catch (IOException e) {
            throw Failures.translate("start " + launch, e);
        }
    }

    @Override
    public void abandon(Address broken) {
        lock.lock();
        try {
            if (running != null && running.address().equals(broken)) {
                stop();
            }
        } finally {
            lock.unlock();
        }
    }

    private DriverProcess start(long began) throws IOException, InterruptedException {
        if (File.separatorChar != '/') {
            throw new UnsupportedFeatureException(
                    "Launching Spark needs Linux or macOS. Start it yourself, and use SparkCompute.connect(...).");
        }
        Installation spark = new Installation(launch.home(), System.getenv());
        Map<String, String> settings = DriverSettings.of(launch, spark.defaults());
        Jars.requireIceberg(spark, settings);
        if (launch.master().isStandalone()) {
            requireMaster(began);
        }
        DriverProcess started = DriverProcess.start(launch, settings, spillFolder);
        try {
            awaitReady(started, began);
            return started;
        } catch (Throwable e) {
            try {
                started.stop();
            } catch (RuntimeException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
    }

    /** Spark itself would try for a minute. */
    private void requireMaster(long began) throws InterruptedException {
        for (InetSocketAddress server : launch.master().servers()) {
            Duration left = left(began);
            boolean accepts =
                    Hosts.accepts(server.getHostString(), server.getPort(), left.compareTo(PROBE) < 0 ? left : PROBE);
            checkWanted();
            if (accepts) {
                return;
            }
        }
        throw new LakehouseException("Spark's master " + launch.master()
                + " cannot be reached. Check that it runs, and that this is the URL which its web page shows.");
    }

    private void awaitReady(DriverProcess driver, long began) throws IOException, InterruptedException {
        Process process = driver.process();
        do {
            boolean exited = process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
            checkWanted();
            if (exited) {
                throw failure(driver, "exited with code " + process.exitValue() + " as it started.");
            } else if (left(began).isNegative()) {
                throw failure(
                        driver,
                        "was not ready within " + timeout.toMillis() / 1000.0
                                + " seconds. Check that the master answers, or raise SparkCompute.timeout(...).");
            }
        } while (!Hosts.accepts(Hosts.LOOPBACK, driver.address().port(), PROBE));
        // Spark only warns of extensions that it cannot load.
        if (driver.log().mentions("Cannot use " + Jars.EXTENSIONS)) {
            throw failure(driver, "could not load Iceberg's runtime. " + Jars.REMEDY);
        }
    }

    private LakehouseException failure(DriverProcess driver, String what) throws IOException {
        return new LakehouseException("Spark's driver for the master " + launch.master() + " " + what
                + driver.log().excerpt());
    }

    private Duration left(long began) {
        return timeout.minusNanos(System.nanoTime() - began);
    }

    private void checkWanted() throws InterruptedException {
        if (closed) {
            throw new CancelledException("The lakehouse was closed, and Spark's driver with it.");
        } else if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    private void stop() {
        DriverProcess last = running;
        running = null;
        if (last != null) {
            last.stop();
        }
    }

    /** A start that is under way sees the flag, and stops its own process before it gives up the lock. */
    @Override
    public void close() {
        closed = true;
        lock.lock();
        try {
            stop();
        } finally {
            lock.unlock();
        }
    }
}
