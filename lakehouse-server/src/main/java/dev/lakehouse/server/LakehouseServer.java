package dev.lakehouse.server;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Governance;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Metastore;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.flow.Routine;
import dev.lakehouse.core.metastore.Principals;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg REST catalog over a lakehouse, for Spark, Trino, PyIceberg and {@link Metastore#rest}. It keeps no state of its own, so any number of
 * them can share one PostgreSQL metastore.
 *
 * <pre>{@code
 * LakehouseServer server = LakehouseServer.on(lake).port(8181).adminToken(token).start();
 * }</pre>
 */
public final class LakehouseServer implements AutoCloseable {
    private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(5);

    private final Listener listener;
    private final Routine sweeper;
    private final Optional<String> newAdminToken;

    private LakehouseServer(Listener listener, Routine sweeper, Optional<String> newAdminToken) {
        this.listener = listener;
        this.sweeper = sweeper;
        this.newAdminToken = newAdminToken;
    }

    /** Starts to describe a server. The lakehouse needs a SQL metastore, and has to stay open for as long as the server runs. */
    public static Builder on(Lakehouse lake) {
        return new Builder(requireNonNull(lake, "lake"));
    }

    /** Returns the address to give to clients, such as {@code http://127.0.0.1:8181}. */
    public String uri() {
        return listener.uri();
    }

    /** Returns the port, also where the system chose it. */
    public int port() {
        return listener.port();
    }

    /** Returns the admin's token if this server made it, because it was given none and the metastore had none. Only its hash is stored. */
    public Optional<String> newAdminToken() {
        return newAdminToken;
    }

    /** Stops listening, gives the requests that are under way 30 seconds to end, and frees every thread. The lakehouse stays open. */
    @Override
    public void close() {
        try (sweeper) {
            listener.close();
        }
    }

    @Override
    public String toString() {
        return "Lakehouse server at " + uri();
    }

    /** Describes a server. */
    public static final class Builder {
        private static final int MIN_EXPOSED_TOKEN_LENGTH = 16;

        private final Lakehouse lake;
        private String host = "127.0.0.1";
        private int port = 8181;
        private String path = "";
        private Listener.@Nullable Keys keys;
        private @Nullable String adminToken;
        private @Nullable OidcIssuer issuer;
        private @Nullable PrometheusMeterRegistry meters;

        private boolean vends;
        private SqlRoutes.Limits sqlLimits = SqlRoutes.Limits.DEFAULT;

        private Builder(Lakehouse lake) {
            this.lake = lake;
        }

        /** Sets the address to listen on. The default is 127.0.0.1, which only this machine reaches. For any other, use {@link #tls} or a proxy that does. */
        public Builder host(String nameOrAddress) {
            this.host = requireNonNull(nameOrAddress, "nameOrAddress");
            return this;
        }

        /** Sets the port. The default is 8181, and 0 takes any that is free. */
        public Builder port(int number) {
            if (number < 0 || number > 65_535) {
                throw new InvalidInputException("The port is " + number + ", and has to be from 0 to 65535.");
            }
            this.port = number;
            return this;
        }

        /** Puts every route under a path such as {@code /retail}, which a Depot names as its {@code metastoreRelativePath}. */
        public Builder path(String prefix) {
            List<String> segments = Stream.of(prefix.split("/"))
                    .filter(segment -> !segment.isEmpty())
                    .toList();
            if (!segments.stream().allMatch(segment -> segment.matches("[\\w~-][\\w.~-]*"))) {
                throw new InvalidInputException("The path " + Display.brief(prefix)
                        + " may have only letters, digits, slashes, dots, dashes and underscores.");
            }
            this.path = segments.stream().map("/"::concat).collect(Collectors.joining());
            return this;
        }

        /** Serves HTTPS alone, with the key and certificate in a PKCS #12 file. */
        public Builder tls(Path keyStore, String password) {
            this.keys = new Listener.Keys(requireNonNull(keyStore, "keyStore"), requireNonNull(password, "password"));
            return this;
        }

        /** Makes this the secret of the principal {@code admin}, in place of any other. Without one, see {@link #newAdminToken()}. */
        public Builder adminToken(String token) {
            if (!token.matches("[!-~]+")) {
                throw new InvalidInputException(
                        "The admin token is empty, or has a space or a character outside ASCII. It has to fit an HTTP header.");
            }
            this.adminToken = token;
            return this;
        }

        /** Also accepts the JWTs of an outside issuer. */
        public Builder oidc(OidcIssuer outside) {
            this.issuer = requireNonNull(outside, "outside");
            return this;
        }

        /** Gives the clients that ask short-lived storage credentials for a table's folder, so that they need none of their own. */
        public Builder vendCredentials() {
            this.vends = true;
            return this;
        }

        /** Limits each query of the SQL route. The defaults are a minute, and a result of 16 MiB. */
        public Builder sqlLimits(Duration time, int resultBytes) {
            if (time.toMillis() <= 0 || resultBytes <= 0) {
                throw new InvalidInputException("The limits of a query have to be above zero.");
            }
            this.sqlLimits = new SqlRoutes.Limits(time, resultBytes);
            return this;
        }

        /** Records into this registry, and shows all of it at {@code /metrics}. */
        public Builder meters(PrometheusMeterRegistry registry) {
            this.meters = requireNonNull(registry, "registry");
            return this;
        }

        /** Starts the server, and the lakehouse's workers. The caller closes the server. */
        public LakehouseServer start() {
            Served served = Served.of(lake);
            Listener listener = new Listener(host, port, path, keys);
            try {
                if (adminToken != null && adminToken.length() < MIN_EXPOSED_TOKEN_LENGTH && !listener.isLoopback()) {
                    throw new InvalidInputException("The admin token has to have at least " + MIN_EXPOSED_TOKEN_LENGTH
                            + " characters, since other machines reach " + host + ".");
                }
                return start(served, listener);
            } catch (RuntimeException e) {
                listener.close();
                throw Failures.translate("start the server", e);
            }
        }

        private LakehouseServer start(Served served, Listener listener) {
            Principals principals = served.directory().principals();
            Idempotency idempotency = new Idempotency(served.directory().receipts());
            PrometheusMeterRegistry registry =
                    meters != null ? meters : new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            listener.start(new Gateway(
                    new Router(path, Routes.of(served, registry, vends, sqlLimits)),
                    new Authenticator(
                            served.authority(),
                            principals,
                            idempotency,
                            issuer == null ? null : new JwtVerifier(issuer)),
                    registry));
            // This comes last, so that a start that fails neither loses a new token nor replaces the old one.
            Optional<String> made = adminToken == null ? principals.firstSecret(Governance.ADMIN) : Optional.empty();
            if (adminToken != null) {
                principals.setSecret(Governance.ADMIN, adminToken);
            }
            served.parts().jobs().startAnyWorkers();
            Routine sweeper = new Routine("lakehouse-server-sweeper", SWEEP_INTERVAL, () -> {
                idempotency.forgetOldKeys();
                principals.forgetEndedTokens();
            });
            sweeper.start();
            return new LakehouseServer(listener, sweeper, made);
        }
    }
}
