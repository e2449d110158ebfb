package dev.lakehouse.abfss;

import static org.apache.iceberg.azure.AzureProperties.ADLS_REFRESH_CREDENTIALS_ENDPOINT;
import static org.apache.iceberg.azure.AzureProperties.ADLS_SAS_TOKEN_PREFIX;
import static org.apache.iceberg.azure.AzureProperties.ADLS_SHARED_KEY_ACCOUNT_KEY;
import static org.apache.iceberg.azure.AzureProperties.ADLS_SHARED_KEY_ACCOUNT_NAME;
import static org.apache.iceberg.azure.AzureProperties.ADLS_TOKEN;
import static org.apache.iceberg.azure.AzureProperties.ADLS_TOKEN_CREDENTIAL_PROVIDER;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpClient;
import com.azure.core.http.policy.FixedDelayOptions;
import com.azure.core.http.policy.RetryOptions;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.common.StorageSharedKeyCredential;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.spi.StoreProperties;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.azure.AdlsTokenCredentialProviders;
import org.apache.iceberg.azure.AzureProperties;
import reactor.core.publisher.Mono;

/** Chooses how requests to the storage's own account are signed when there is no SAS. The order is Iceberg's. */
record Identity(String account, StoreProperties properties, HttpClient http) {
    static final String SAS = "adls.sas-token";
    static final String TENANT_ID = "adls.tenant-id";
    static final String CLIENT_ID = "adls.client-id";
    static final String CLIENT_SECRET = "adls.client-secret";

    private static final Set<String> PROPERTIES = Set.of(
            SAS,
            ADLS_SHARED_KEY_ACCOUNT_NAME,
            ADLS_SHARED_KEY_ACCOUNT_KEY,
            ADLS_TOKEN,
            ADLS_TOKEN_CREDENTIAL_PROVIDER,
            ADLS_REFRESH_CREDENTIALS_ENDPOINT,
            TENANT_ID,
            CLIENT_ID,
            CLIENT_SECRET);

    private static final String SCOPE = "https://storage.azure.com/.default";
    private static final RetryOptions NO_RETRIES = new RetryOptions(new FixedDelayOptions(0, Duration.ZERO));

    /** Tells whether a property is a credential for the account of a container. */
    static boolean isGivenBy(String key, Container home) {
        return PROPERTIES.contains(key)
                || (key.startsWith(ADLS_SAS_TOKEN_PREFIX)
                        && home.resolve(key.substring(ADLS_SAS_TOKEN_PREFIX.length()))
                                .equals(home.host()));
    }

    /** Returns the source of the properties with which {@code ADLSFileIO} signs in as the same identity. */
    Supplier<Map<String, String>> signIn(BlobServiceClientBuilder builder) {
        Optional<String> token = properties.text(ADLS_TOKEN);
        if (hasAny(ADLS_SHARED_KEY_ACCOUNT_KEY)) {
            String key = sharedKey();
            builder.credential(new StorageSharedKeyCredential(account, key));
            return () -> Map.of(ADLS_SHARED_KEY_ACCOUNT_NAME, account, ADLS_SHARED_KEY_ACCOUNT_KEY, key);
        } else if (token.isPresent()) {
            return signIn(
                    builder,
                    request -> Mono.just(new AccessToken(
                            token.get(), OffsetDateTime.now(ZoneOffset.UTC).plusDays(1))));
        } else if (hasAny(TENANT_ID, CLIENT_ID, CLIENT_SECRET)) {
            builder.credential(blocking(servicePrincipal()));
            // A new credential has no token in its cache that is about to end.
            return () -> currentToken(servicePrincipal());
        } else if (hasAny(ADLS_TOKEN_CREDENTIAL_PROVIDER)) {
            return signIn(
                    builder,
                    AdlsTokenCredentialProviders.from(properties.asMap()).credential());
        } else if (hasAny(ADLS_SHARED_KEY_ACCOUNT_NAME)) {
            throw missing(ADLS_SHARED_KEY_ACCOUNT_KEY);
        } else {
            properties
                    .without(key -> key.startsWith(ADLS_SAS_TOKEN_PREFIX)
                            || key.startsWith(AzureProperties.ADLS_CONNECTION_STRING_PREFIX))
                    .refuseStrayCredentials(ADLS_SHARED_KEY_ACCOUNT_KEY + ", " + SAS + " or " + CLIENT_SECRET);
            builder.credential(blocking(
                    new DefaultAzureCredentialBuilder().httpClient(http).build()));
            return Map::of;
        }
    }

    static Supplier<Map<String, String>> signIn(BlobServiceClientBuilder builder, TokenCredential credential) {
        builder.credential(blocking(credential));
        return () -> currentToken(credential);
    }

    private static Map<String, String> currentToken(TokenCredential credential) {
        return Map.of(
                ADLS_TOKEN,
                credential
                        .getTokenSync(new TokenRequestContext().addScopes(SCOPE))
                        .getToken());
    }

    /** A request goes on in the thread that delivers its token, which must not be one of the credential's own. */
    private static TokenCredential blocking(TokenCredential credential) {
        return request -> Mono.fromCallable(() -> credential.getTokenSync(request));
    }

    private String sharedKey() {
        if (!properties.text(ADLS_SHARED_KEY_ACCOUNT_NAME).orElse(account).equalsIgnoreCase(account)) {
            throw new InvalidInputException("The storage's " + ADLS_SHARED_KEY_ACCOUNT_NAME + " is not '" + account
                    + "', the account in its location. Correct one of the two.");
        }
        String key = required(ADLS_SHARED_KEY_ACCOUNT_KEY).strip();
        try {
            Base64.getDecoder().decode(key);
        } catch (IllegalArgumentException quotesTheKey) {
            throw new InvalidInputException("The storage's shared key is not Base64. Give it as Azure shows it.");
        }
        return key;
    }

    private TokenCredential servicePrincipal() {
        return new ClientSecretCredentialBuilder()
                .tenantId(required(TENANT_ID))
                .clientId(required(CLIENT_ID))
                .clientSecret(required(CLIENT_SECRET))
                .httpClient(http)
                .retryOptions(NO_RETRIES)
                .build();
    }

    private boolean hasAny(String... keys) {
        return Stream.of(keys).anyMatch(key -> properties.text(key).isPresent());
    }

    private String required(String key) {
        return properties.text(key).orElseThrow(() -> missing(key));
    }

    private static InvalidInputException missing(String key) {
        return new InvalidInputException("The storage has a part of a credential. Add its " + key + ".");
    }
}
