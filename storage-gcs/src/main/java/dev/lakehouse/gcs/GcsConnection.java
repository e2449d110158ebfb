package dev.lakehouse.gcs;

import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.apache.v2.ApacheHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.storage.Storage;
import com.google.auth.Credentials;
import dev.lakehouse.spi.ObjectStore;
import dev.lakehouse.spi.StoreProperties;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.apache.iceberg.gcp.GCPProperties;
import org.apache.iceberg.io.CloseableGroup;
import org.jspecify.annotations.Nullable;

/** Google's client of the JSON API for some properties, and everything that has to be closed with it. */
final class GcsConnection implements AutoCloseable {
    private static final int CONNECTIONS = 128;
    private static final int CONNECT_MILLIS = 10_000;
    private static final int READ_MILLIS = 60_000;

    private final CloseableGroup owned = new CloseableGroup();
    private final Storage api;
    private final Identity identity;
    private final DownscopedTokens tokens;

    GcsConnection(StoreProperties properties, @Nullable Credentials credentials) {
        String endpoint = properties.text(GCPProperties.GCS_SERVICE_HOST).orElse(Storage.DEFAULT_ROOT_URL);
        ObjectStore.checkEndpoint(endpoint);
        ApacheHttpTransport transport = new ApacheHttpTransport(ApacheHttpTransport.newDefaultHttpClientBuilder()
                .setMaxConnTotal(CONNECTIONS)
                .setMaxConnPerRoute(CONNECTIONS)
                .disableContentCompression()
                .disableCookieManagement()
                .build());
        owned.setSuppressCloseFailure(true);
        owned.addCloseable((Closeable) transport::shutdown);
        try {
            identity = new Identity(properties, credentials, transport, owned);
            tokens = new DownscopedTokens(identity, transport.getHttpClient(), properties);
            Optional<String> payer = properties.text(GCPProperties.GCS_USER_PROJECT);
            api = new Storage.Builder(
                            transport, GsonFactory.getDefaultInstance(), request -> prepare(request, identity))
                    .setRootUrl(endpoint)
                    .setApplicationName(
                            properties.text(GCPProperties.GCS_CLIENT_LIB_TOKEN).orElse("lakehouse"))
                    .setGoogleClientRequestInitializer(
                            call -> payer.ifPresent(project -> call.set("userProject", project)))
                    .build();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static void prepare(HttpRequest request, Identity identity) {
        request.setInterceptor(identity)
                .setConnectTimeout(CONNECT_MILLIS)
                .setReadTimeout(READ_MILLIS)
                .setFollowRedirects(false)
                // The suffix invites compressed errors, which a read that takes its reply raw could not make out.
                .setSuppressUserAgentSuffix(true)
                // The log would show encryption keys.
                .setLoggingEnabled(false);
    }

    Identity identity() {
        return identity;
    }

    DownscopedTokens tokens() {
        return tokens;
    }

    Storage api() {
        return api;
    }

    @Override
    public void close() {
        try {
            owned.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
