package dev.lakehouse.core;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/** A program that listens on 127.0.0.1 for as long as this JVM lives. */
public final class Server {
    private static final Duration START_LIMIT = Duration.ofSeconds(90);

    private Server() {}

    /** Starts a program on a free port, and returns the port once it is listening. It writes its log into {@code target}. */
    public static int start(String name, IntFunction<ProcessBuilder> onPort) {
        try {
            int port;
            try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                port = probe.getLocalPort();
            }
            Path log = Path.of("target", name + "-" + port + ".log");
            Process process = onPort.apply(port)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
            long deadline = System.nanoTime() + START_LIMIT.toNanos();
            while (!isListening(port)) {
                if (process.waitFor(50, TimeUnit.MILLISECONDS) || System.nanoTime() - deadline > 0) {
                    throw new IllegalStateException(name + " did not start:\n" + Files.readString(log));
                }
            }
            return port;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static boolean isListening(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }
}
