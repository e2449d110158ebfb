package dev.lakehouse.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apache.iceberg.gcp.GCPProperties.GCS_IMPERSONATE_SERVICE_ACCOUNT;
import static org.apache.iceberg.gcp.GCPProperties.GCS_NO_AUTH;
import static org.apache.iceberg.gcp.GCPProperties.GCS_OAUTH2_TOKEN;
import static org.apache.iceberg.gcp.GCPProperties.GCS_OAUTH2_TOKEN_EXPIRES_AT;

import com.google.api.client.http.HttpExecuteInterceptor;
import com.google.api.client.http.HttpRequest;
import com.google.api.client.http.HttpTransport;
import com.google.api.services.storage.StorageScopes;
import com.google.auth.Credentials;
import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ImpersonatedCredentials;
import com.google.auth.oauth2.OAuth2Credentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.spi.ObjectStore;
import dev.lakehouse.spi.StoreProperties;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.gcp.GCPAuthUtils;
import org.apache.iceberg.gcp.GCPProperties;
import org.apache.iceberg.io.CloseableGroup;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Chooses the credentials, and adds their token to each request. */
final class Identity implements HttpExecuteInterceptor {
    static final String SERVICE_ACCOUNT_KEY = "gcs.service-account-key";

    /** The whole URL of {@code generateAccessToken}, for networks that do not reach Google's public one. */
    static final String IMPERSONATION_ENDPOINT = "gcs.impersonate.endpoint";

    /** Those that give an identity, and that a later one replaces. */
    static final List<String> PROPERTIES =
            List.of(SERVICE_ACCOUNT_KEY, GCS_OAUTH2_TOKEN, GCS_OAUTH2_TOKEN_EXPIRES_AT, GCS_NO_AUTH);

    private static final Duration FRESH_ENOUGH = Duration.ofMinutes(50);

    private final GCPProperties settings;
    private final HttpTransport transport;
    private final @Nullable String impersonated;
    private final @Nullable String impersonationEndpoint;
    private final boolean anonymous;
    private final boolean isMachine;
    private @Nullable Credentials origin;
    private @Nullable Credentials credentials;

    /** No token could be had, so the request was not sent. */
    static final class SignInException extends IOException {
        SignInException(Exception cause) {
            super(cause.getMessage(), cause);
        }
    }

    Identity(StoreProperties properties, @Nullable Credentials own, HttpTransport transport, CloseableGroup owned) {
        this.anonymous = properties.text(GCS_NO_AUTH).map(Boolean::parseBoolean).orElse(false);
        if (anonymous
                && (own != null
                        || Stream.of(SERVICE_ACCOUNT_KEY, GCS_OAUTH2_TOKEN, GCS_IMPERSONATE_SERVICE_ACCOUNT)
                                .anyMatch(properties.asMap()::containsKey))) {
            throw new InvalidInputException(
                    "The storage has both credentials and " + GCS_NO_AUTH + ". Remove one of the two.");
        }
        this.settings = new GCPProperties(properties.asMap());
        this.transport = transport;
        this.impersonated = properties.text(GCS_IMPERSONATE_SERVICE_ACCOUNT).orElse(null);
        this.impersonationEndpoint = properties.text(IMPERSONATION_ENDPOINT).orElse(null);
        properties.text(IMPERSONATION_ENDPOINT).ifPresent(ObjectStore::checkEndpoint);
        Optional<Credentials> given = Optional.ofNullable(own)
                .or(() -> properties.text(SERVICE_ACCOUNT_KEY).map(this::serviceAccount))
                .or(() -> properties
                        .text(GCS_OAUTH2_TOKEN)
                        .map(token -> GCPAuthUtils.oauth2CredentialsFromGcpProperties(settings, owned)));
        if (given.isEmpty() && !anonymous) {
            properties
                    .without(Set.of(GCS_IMPERSONATE_SERVICE_ACCOUNT, GCPProperties.GCS_CLIENT_LIB_TOKEN)::contains)
                    .refuseStrayCredentials(SERVICE_ACCOUNT_KEY + " or " + GCS_OAUTH2_TOKEN);
        }
        this.isMachine = given.isEmpty();
        this.origin = given.orElse(null);
        this.credentials = given.map(this::actingWith).orElse(null);
    }

    private Credentials serviceAccount(String json) {
        try {
            return ServiceAccountCredentials.fromStream(new ByteArrayInputStream(json.getBytes(UTF_8)), () -> transport)
                    .createWithCustomRetryStrategy(false);
        } catch (IOException | RuntimeException mayQuoteTheKey) {
            throw new InvalidInputException("The storage's " + SERVICE_ACCOUNT_KEY + " is not the JSON of a key of type"
                    + " service_account. Give the key file's text, or pass other kinds to credentials(...).");
        }
    }

    private Credentials actingWith(Credentials source) {
        if (impersonated == null) {
            return source instanceof GoogleCredentials google && google.createScopedRequired()
                    ? google.createScoped(StorageScopes.DEVSTORAGE_READ_WRITE)
                    : source;
        }
        return ImpersonatedCredentials.newBuilder()
                .setSourceCredentials(asGoogle(source))
                .setTargetPrincipal(impersonated)
                .setDelegates(settings.impersonateDelegates())
                .setScopes(settings.impersonateScopes())
                .setLifetime(settings.impersonateLifetimeSeconds())
                .setIamEndpointOverride(impersonationEndpoint)
                .setHttpTransportFactory(() -> transport)
                .build();
    }

    private static GoogleCredentials asGoogle(Credentials source) {
        if (source instanceof GoogleCredentials google) {
            return google;
        } else if (source instanceof OAuth2Credentials tokens && tokens.getAccessToken() != null) {
            return GoogleCredentials.create(tokens.getAccessToken());
        }
        throw new InvalidInputException("Only GoogleCredentials or an access token can impersonate a service account.");
    }

    /** The default chain may ask the network, which opening a store must not do. */
    private synchronized Credentials origin() throws IOException {
        if (origin == null) {
            origin = GoogleCredentials.getApplicationDefault();
        }
        return origin;
    }

    private synchronized Credentials credentials() throws IOException {
        if (credentials == null) {
            credentials = actingWith(origin());
        }
        return credentials;
    }

    /** Returns credentials whose token Google will exchange. It is renewed if it can be, as the new one ends with it. */
    GoogleCredentials forExchange() throws IOException {
        Credentials source = anonymous ? null : impersonated == null ? origin() : credentials();
        if (source instanceof GoogleCredentials google && google.createScopedRequired()) {
            source = google.createScoped(StorageScopes.CLOUD_PLATFORM);
        }
        if (!(source instanceof OAuth2Credentials tokens)) {
            throw new UnsupportedFeatureException(
                    "The storage cannot vend credentials, because it has no OAuth2 token to"
                            + " narrow. Give it serviceAccountKey(...), or GoogleCredentials.");
        }
        // A copy, which the exchange neither tries to renew nor refuses for being near its end.
        GoogleCredentials.Builder copy = GoogleCredentials.newBuilder()
                .setUniverseDomain(tokens.getUniverseDomain())
                .setAccessToken(freshToken(tokens));
        copy.setRefreshMargin(Duration.ZERO).setExpirationMargin(Duration.ZERO);
        return copy.build();
    }

    private static AccessToken freshToken(OAuth2Credentials tokens) throws IOException {
        AccessToken token = tokens.getAccessToken();
        if (token == null) {
            tokens.refresh();
        } else if (token.getExpirationTime() != null
                && token.getExpirationTime().toInstant().isBefore(Instant.now().plus(FRESH_ENOUGH))) {
            try {
                tokens.refresh();
            } catch (IllegalStateException cannotBeRenewed) {
                // A fixed token serves for as long as it lasts.
            }
        }
        return requireNonNull(tokens.getAccessToken());
    }

    /** {@code GCSFileIO} takes no key, and impersonates only with the machine's identity at Google's public address. */
    Map<String, String> clusterProperties() throws SignInException {
        if (anonymous) {
            return Map.of(GCS_NO_AUTH, "true");
        } else if (isMachine && (impersonated == null || impersonationEndpoint == null)) {
            return PropertyUtil.filterProperties(
                    settings.properties(),
                    key -> key.startsWith("gcs.impersonate.") && !key.equals(IMPERSONATION_ENDPOINT));
        }
        try {
            if (!(credentials() instanceof OAuth2Credentials tokens)) {
                throw new UnsupportedFeatureException(
                        "A cluster cannot use the storage, because its credentials have no"
                                + " OAuth2 token to pass on. Give it serviceAccountKey(...), or GoogleCredentials.");
            }
            // GCSFileIO is not told when it ends, since it would then give up some minutes earlier.
            return Map.of(GCS_OAUTH2_TOKEN, freshToken(tokens).getTokenValue());
        } catch (IOException | IllegalStateException e) {
            throw new SignInException(e);
        }
    }

    @Override
    public void intercept(HttpRequest request) throws SignInException {
        if (anonymous) {
            return;
        }
        try {
            credentials()
                    .getRequestMetadata(request.getUrl().toURI())
                    .forEach((name, values) -> request.getHeaders().put(name, new ArrayList<>(values)));
        } catch (IOException | IllegalStateException e) {
            throw new SignInException(e);
        }
    }
}
