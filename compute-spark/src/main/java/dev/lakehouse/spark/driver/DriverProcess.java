package dev.lakehouse.spark.driver;

import dev.lakehouse.spi.Secrets;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One run of a driver, with its own port, token and folder. */
record DriverProcess(Process process, Address address, WorkFolder folder, DriverLog log) {
    /** In this time a driver gives its executors back to the cluster. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    static DriverProcess start(Launch launch, Map<String, String> settings, Path spillFolder) throws IOException {
        String token = UUID.randomUUID().toString();
        Address address = new Address(Hosts.LOOPBACK, freePort(), false, token);
        Secrets secrets = new Secrets(Stream.concat(
                        Stream.of(token),
                        settings.entrySet().stream()
                                .flatMap(each -> JvmOptions.secrets(each.getKey(), each.getValue())))
                .toList());
        WorkFolder folder = WorkFolder.in(spillFolder);
        try {
            DriverLog log = DriverLog.appendingTo(
                    Objects.requireNonNullElse(launch.logFile(), folder.path().resolve("driver.log")), secrets);
            Process process = Submission.prepare(launch, settings, folder, address)
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(log.file().toFile()))
                    .start();
            return new DriverProcess(process, address, folder, log);
        } catch (IOException | RuntimeException e) {
            folder.delete();
            throw e;
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getAllByName(Hosts.LOOPBACK)[0])) {
            return socket.getLocalPort();
        }
    }

    /** Ends the process and its descendants and deletes the folder, even on an interrupted thread. */
    void stop() {
        boolean interrupted = Thread.interrupted();
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            // Process.destroy would close the pipe too, and so have the folder deleted twice at once.
            process.toHandle().destroy();
            interrupted |= awaitExit();
            Stream.concat(descendants.stream(), process.isAlive() ? process.descendants() : Stream.empty())
                    .forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            interrupted |= awaitExit();
        }
        try {
            folder.delete();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns whether an interrupt cut the wait short. */
    private boolean awaitExit() {
        try {
            process.waitFor(GRACE.toMillis(), TimeUnit.MILLISECONDS);
            return false;
        } catch (InterruptedException e) {
            return true;
        }
    }
}
