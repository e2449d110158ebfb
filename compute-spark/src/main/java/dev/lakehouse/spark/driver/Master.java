package dev.lakehouse.spark.driver;

import dev.lakehouse.InvalidInputException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What gives the driver its executors, by Spark's master URL. */
public record Master(String url) {
    private static final String STANDALONE = "spark://";
    private static final String SERVER = "(" + Hosts.PATTERN + "):[1-9]\\d{0,4}";
    private static final Pattern FORM = Pattern.compile(String.join(
            "|",
            "local(\\[(\\*|[1-9]\\d*)(, *[1-9]\\d*)?\\])?",
            STANDALONE + SERVER + "(," + SERVER + ")*",
            "k8s://(https?://)?(" + Hosts.PATTERN + ")(:\\d{1,5})?(/[\\w./-]*)?",
            "yarn"));

    public Master {
        if (!FORM.matcher(url).matches()) {
            // It is not quoted, since it may be a connection string with a token.
            throw new InvalidInputException("Spark's master has to be local[*], local[N], spark://host:port,"
                    + " k8s://https://host:port or yarn. For sc://host:port, use SparkCompute.connect(...).");
        }
        servers(url);
    }

    boolean isLocal() {
        return url.startsWith("local");
    }

    boolean isStandalone() {
        return url.startsWith(STANDALONE);
    }

    /** Whether every executor is on this machine. */
    boolean isOnLoopback() {
        return isLocal()
                || (isStandalone() && servers().stream().allMatch(server -> Hosts.isLoopback(server.getHostString())));
    }

    /** Returns the masters of a standalone cluster, and nothing for other kinds. */
    List<InetSocketAddress> servers() {
        return servers(url);
    }

    private static List<InetSocketAddress> servers(String url) {
        if (!url.startsWith(STANDALONE)) {
            return List.of();
        }
        return Stream.of(url.substring(STANDALONE.length()).split(",", -1))
                .map(Master::server)
                .toList();
    }

    private static InetSocketAddress server(String text) {
        int colon = text.lastIndexOf(':');
        int port = Integer.parseInt(text.substring(colon + 1));
        if (port > Hosts.MAX_PORT) {
            throw new InvalidInputException("The port of Spark's master " + text + " is above " + Hosts.MAX_PORT + ".");
        }
        return InetSocketAddress.createUnresolved(text.substring(0, colon), port);
    }

    @Override
    public String toString() {
        return url;
    }
}
