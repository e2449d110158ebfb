package dev.lakehouse.core.metastore;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Metastore;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.spi.Secrets;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's REST client, opened so that it keeps secrets out of its errors and, if asked to, changes nothing.
 *
 * @param extension null unless the server is a Lakehouse server
 */
public record RestConnection(RESTCatalog catalog, @Nullable RestExtension extension) {
    /** Getting a token is a {@code postForm}. */
    private static final Set<String> CHANGES = Set.of("post", "delete");

    /** Without them, a silent network would hold a commit for ever. Reports on scans would need a thread. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "rest.client.connection-timeout-ms",
            "15000",
            "rest.client.socket-timeout-ms",
            "120000",
            RESTCatalogProperties.METRICS_REPORTING_ENABLED,
            "false");

    /** The catalog's tables use {@code io}, whatever storage the server suggests. */
    public static RestConnection open(Metastore.Rest settings, String name, boolean readOnly, FileIO io) {
        Map<String, String> properties = new HashMap<>(DEFAULTS);
        properties.putAll(settings.properties());
        properties.put(CatalogProperties.URI, settings.uri());
        // Client credentials are sent as two fields.
        Secrets secrets = new Secrets(Secrets.among(properties).stream()
                .flatMap(secret -> Stream.of(secret, secret.substring(secret.indexOf(':') + 1)))
                .toList());
        Function<Map<String, String>, RESTClient> newClient = config -> Guard.around(
                HTTPClient.builder(config)
                        .uri(config.get(CatalogProperties.URI))
                        .withHeaders(RESTUtil.configHeaders(config))
                        .build(),
                secrets,
                readOnly);
        RESTCatalog catalog = new RESTCatalog(newClient) {
            @Override
            protected RESTSessionCatalog newSessionCatalog(Function<Map<String, String>, RESTClient> clients) {
                return new RESTSessionCatalog(clients, (session, config) -> io);
            }
        };
        try {
            catalog.initialize(name, properties);
            Map<String, String> agreed = catalog.properties();
            return new RestConnection(
                    catalog,
                    agreed.containsKey(RestExtension.WAREHOUSE)
                            ? new RestExtension(newClient.apply(agreed), name, agreed)
                            : null);
        } catch (RuntimeException e) {
            close(catalog);
            throw new StorageException(
                    "The metastore (" + settings + ") could not be opened: " + secrets.hide(Failures.describe(e)),
                    secrets.harmless(e));
        }
    }

    public static void close(Closeable client) {
        try {
            client.close();
        } catch (IOException e) {
            throw new StorageException("The connection to the REST catalog could not be closed.", e);
        }
    }

    /** The client's interface has dozens of overloads, all of which need the same care. */
    private record Guard(RESTClient client, Secrets secrets, boolean readOnly) implements InvocationHandler {
        static RESTClient around(RESTClient client, Secrets secrets, boolean readOnly) {
            return (RESTClient) Proxy.newProxyInstance(
                    RESTClient.class.getClassLoader(),
                    new Class<?>[] {RESTClient.class},
                    new Guard(client, secrets, readOnly));
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
            if (readOnly && CHANGES.contains(method.getName())) {
                throw Failures.readOnly();
            }
            try {
                Object result = method.invoke(client, arguments);
                return result instanceof RESTClient derived ? around(derived, secrets, readOnly) : result;
            } catch (InvocationTargetException e) {
                Throwable failure = requireNonNull(e.getCause());
                throw Objects.requireNonNullElseGet(secrets.harmless(failure), () -> withoutSecrets(failure));
            }
        }

        /** The class has to stay, because it tells an absent table, a conflict and a doubt apart. */
        private Throwable withoutSecrets(Throwable failure) {
            String message = secrets.hide(Failures.describe(failure));
            try {
                return failure.getClass()
                        .getConstructor(String.class, Object[].class)
                        .newInstance("%s", new Object[] {message});
            } catch (ReflectiveOperationException notOneOfThose) {
                RESTException plain = new RESTException("%s", message);
                return failure instanceof CommitStateUnknownException ? new CommitStateUnknownException(plain) : plain;
            }
        }
    }
}
