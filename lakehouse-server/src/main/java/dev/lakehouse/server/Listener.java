package dev.lakehouse.server;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.flow.Failures;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The socket and the threads of a server. */
final class Listener implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(30);

    private static final int MAX_THREADS = 200;
    private static final int MAX_HEADER_BYTES = 64 << 10;

    /** Names may hold any character. Paths are cut into segments before those are decoded, and never lead to a file. */
    private static final UriCompliance ANY_NAME = UriCompliance.DEFAULT.with(
            "ANY_NAME",
            UriCompliance.Violation.AMBIGUOUS_PATH_SEGMENT,
            UriCompliance.Violation.AMBIGUOUS_EMPTY_SEGMENT,
            UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
            UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
            UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS);

    private final GracefulHandler requests = new GracefulHandler();
    private final Server jetty;
    private final ServerConnector connector;
    private final InetAddress address;
    private final String uri;
    private final int port;

    /** A PKCS #12 file. */
    record Keys(Path file, String password) {
        @Override
        public String toString() {
            return file.toString();
        }
    }

    /** Takes the port, and answers nothing yet. */
    Listener(String host, int port, String path, @Nullable Keys keys) {
        QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS);
        threads.setName("lakehouse-server");
        this.jetty = new Server(threads);
        jetty.setHandler(requests);
        jetty.setErrorHandler(Gateway::refuseMalformed);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
        http.setUriCompliance(ANY_NAME);
        if (keys != null) {
            // One certificate serves every name, and it is for the client to check it.
            http.addCustomizer(new SecureRequestCustomizer(false));
        }
        this.connector = new ServerConnector(jetty, keys == null ? null : tls(keys), new HttpConnectionFactory(http));
        connector.setShutdownIdleTimeout(GRACE.toMillis());
        connector.setPort(port);
        jetty.addConnector(connector);
        try {
            this.address = InetAddress.getAllByName(host)[0];
            connector.setHost(address.getHostAddress());
            connector.open();
        } catch (IOException e) {
            throw new StorageException(
                    "Could not listen on " + host + " at port " + port + ": " + Failures.describe(e), e);
        }
        this.port = connector.getLocalPort();
        this.uri = (keys == null ? "http://" : "https://") + HostPort.normalizeHost(host) + ":" + this.port + path;
    }

    private static SslContextFactory.Server tls(Keys keys) {
        try {
            KeyStore store =
                    KeyStore.getInstance(keys.file().toFile(), keys.password().toCharArray());

            SslContextFactory.Server tls = new SslContextFactory.Server();
            tls.setKeyStore(store);
            tls.setKeyStorePassword(keys.password());
            return tls;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new InvalidInputException("Could not read the PKCS #12 file " + keys + ": " + e.getMessage(), e);
        }
    }

    void start(Handler handler) {
        requests.setHandler(handler);
        LifeCycle.start(jetty);
    }

    boolean isLoopback() {
        return address.isLoopbackAddress();
    }

    String uri() {
        return uri;
    }

    int port() {
        return port;
    }

    /** Waits for the requests that have begun. Jetty's own graceful stop would wait for idle connections too. */
    @Override
    public void close() {
        try (connector) {
            var unused = connector.shutdown();
            try {
                requests.shutdown().get(GRACE.toMillis(), TimeUnit.MILLISECONDS);
            } finally {
                jetty.stop();
            }
        } catch (Exception e) {
            throw Failures.translate("stop the server in time", e);
        }
    }
}
