package dev.lakehouse.spark.driver;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** Host names, and whether something listens on one. */
public final class Hosts {
    /** A name, an IPv4 address, or an IPv6 address in brackets. */
    public static final String PATTERN = "[\\w.-]+|\\[[\\p{XDigit}:.]+\\]";

    public static final String LOOPBACK = "127.0.0.1";
    public static final int MAX_PORT = 65_535;

    private Hosts() {}

    /** Goes by the spelling alone, since what a name resolves to can change. */
    public static boolean isLoopback(String host) {
        return host.matches("(?i)localhost|127(\\.\\d{1,3}){3}|\\[(::1|(0:){7}1)\\]");
    }

    static boolean accepts(String host, int port, Duration patience) {
        // Unlike a plain socket, a channel's stops connecting when the thread is interrupted.
        try (SocketChannel channel = SocketChannel.open();
                Socket socket = channel.socket()) {
            socket.connect(new InetSocketAddress(host, port), (int) Math.max(1, patience.toMillis()));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
