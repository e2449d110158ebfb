package dev.lakehouse.s3;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.spi.ObjectStore;
import dev.lakehouse.spi.Secrets;
import dev.lakehouse.spi.StoreProperties;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.aws.HttpClientProperties;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;
import software.amazon.awssdk.services.sts.model.Tag;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** Iceberg's {@code S3FileIO} for some properties, and everything that has to be closed with it. */
final class S3Connection implements AutoCloseable {
    /** Where roles are assumed. The default is the S3 endpoint if it is not Amazon's, as servers such as MinIO expect. */
    static final String STS_ENDPOINT = "client.assume-role.endpoint";

    static final String SESSION_NAME = "lakehouse";

    private static final String CONNECTIONS = "128";
    private static final String PART_BYTES = String.valueOf(8 << 20);

    private static final Pattern ABOUT_A_ROLE = Pattern.compile("(?i)assumed?[._-]role|role[._-]arn");

    /** These have an effect also if a role is taken on only for vending. */
    private static final Set<String> FOR_VENDING = Set.of(
            FolderSessions.ROLE,
            STS_ENDPOINT,
            AwsProperties.CLIENT_ASSUME_ROLE_REGION,
            AwsProperties.CLIENT_ASSUME_ROLE_EXTERNAL_ID);

    /** With any of these, the default chain is not used. */
    private static final List<String> IDENTITIES = List.of(
            S3FileIOProperties.ACCESS_KEY_ID,
            AwsClientProperties.CLIENT_CREDENTIALS_PROVIDER,
            AwsClientProperties.REFRESH_CREDENTIALS_ENDPOINT,
            S3FileIOProperties.REMOTE_SIGNING_ENABLED);

    private final Map<String, String> properties = new HashMap<>();
    private final S3FileIOProperties settings;
    private final Encryption encryption;
    private final Deque<SdkAutoCloseable> owned = new ArrayDeque<>();
    private final S3FileIO io;

    /** Null if the credentials are kept by a client factory or a remote signer. */
    private @Nullable Supplier<StsClient> stsClients;

    /** Who signs before any role is taken on. Null if a client factory chooses that. */
    private @Nullable AwsCredentialsProvider origin;

    S3Connection(StoreProperties given, @Nullable AwsCredentialsProvider provider) {
        check(given);
        checkIdentity(given, provider != null);
        properties.put(HttpClientProperties.APACHE_MAX_CONNECTIONS, CONNECTIONS);
        // It costs a round trip for every upload.
        properties.put(HttpClientProperties.APACHE_EXPECT_CONTINUE_ENABLED, "false");
        properties.put(S3FileIOProperties.MULTIPART_SIZE, PART_BYTES);
        if (given.asMap().containsKey(S3FileIOProperties.ENDPOINT)) {
            properties.put(S3FileIOProperties.PATH_STYLE_ACCESS, "true");
            // A part lies in memory, so it can be signed at once, which more servers understand.
            properties.put(S3FileIOProperties.CHUNKED_ENCODING_ENABLED, "false");
            properties.put(
                    AwsClientProperties.CLIENT_REGION,
                    Endpoints.region(given.text(S3FileIOProperties.ENDPOINT).orElseThrow()));
        }
        properties.putAll(given.asMap());
        settings = new S3FileIOProperties(properties);
        encryption = Encryption.of(settings);
        try {
            io = hasFactory(properties) ? new S3FileIO() : over(newClient(provider));
            owned.push(io::close);
            io.initialize(properties);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Iceberg takes an empty key for none, and would go on to whatever identity the machine has. */
    private static void check(StoreProperties strict) {
        Map<String, String> given = strict.asMap();
        strict.allowEncryptionOnlyBy(
                List.of(S3FileIOProperties.SSE_TYPE, S3FileIOProperties.SSE_KEY, S3FileIOProperties.SSE_MD5));
        Stream.of(S3FileIOProperties.ACCESS_KEY_ID, S3FileIOProperties.SECRET_ACCESS_KEY, S3FileIOProperties.SSE_KEY)
                .forEach(strict::text);
        Stream.of(S3FileIOProperties.ENDPOINT, STS_ENDPOINT)
                .flatMap(key -> strict.text(key).stream())
                .forEach(ObjectStore::checkEndpoint);
        String encryption = given.getOrDefault(S3FileIOProperties.SSE_TYPE, S3FileIOProperties.SSE_TYPE_NONE);
        if (given.containsKey(S3FileIOProperties.SSE_KEY)
                && Set.of("none", "s3").contains(encryption.toLowerCase(Locale.ROOT))) {
            throw new InvalidInputException("The storage has an encryption key, which s3.sse.type '" + encryption
                    + "' would not use. Set it to kms, dsse-kms or custom.");
        }
    }

    /** Refuses a setting about who connects that would do nothing. */
    private static void checkIdentity(StoreProperties given, boolean hasProvider) {
        Map<String, String> all = given.asMap();
        boolean hasVendingRole = given.text(FolderSessions.ROLE).isPresent();
        if (hasProvider && hasFactory(all)) {
            throw new InvalidInputException(
                    "The storage has a client factory, which would not use credentials(...). Remove one of the two.");
        } else if (hasFactory(all)) {
            return;
        }
        if (given.text(AwsProperties.CLIENT_ASSUME_ROLE_ARN).isEmpty()) {
            for (String key : all.keySet()) {
                if (ABOUT_A_ROLE.matcher(key).find() && !(hasVendingRole && FOR_VENDING.contains(key))) {
                    throw new InvalidInputException(
                            "The storage's " + key + " would not take on a role. Remove it, or set "
                                    + AwsProperties.CLIENT_ASSUME_ROLE_ARN + ".");
                }
            }
        }
        if (!hasProvider && IDENTITIES.stream().allMatch(key -> given.text(key).isEmpty())) {
            given.without(key -> key.startsWith(S3FileIOProperties.WRITE_TAGS_PREFIX))
                    .refuseStrayCredentials(
                            S3FileIOProperties.ACCESS_KEY_ID + " and " + S3FileIOProperties.SECRET_ACCESS_KEY);
        }
    }

    private static boolean hasFactory(Map<String, String> properties) {
        return properties.containsKey(S3FileIOProperties.CLIENT_FACTORY)
                || properties.containsKey(AwsProperties.CLIENT_FACTORY);
    }

    private static S3FileIO over(S3Client client) {
        return new S3FileIO(() -> client, () -> {
            throw new UnsupportedOperationException("Lakehouse has no asynchronous S3 client.");
        });
    }

    private S3Client newClient(@Nullable AwsCredentialsProvider provider) {
        AwsClientProperties client = new AwsClientProperties(properties);
        SdkHttpClient http = newHttpClient();
        S3ClientBuilder builder = S3Client.builder()
                .httpClient(http)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .applyMutation(client::applyClientRegionConfiguration)
                .applyMutation(client::applyLegacyMd5Plugin)
                .applyMutation(settings::applyEndpointConfigurations)
                .applyMutation(settings::applyServiceConfigurations)
                .applyMutation(settings::applySignerConfiguration)
                .applyMutation(settings::applyS3AccessGrantsConfigurations)
                .applyMutation(settings::applyRetryConfigurations);
        if (settings.endpoint() != null) {
            // Many other servers refuse the trailing checksums that the SDK sends by default.
            builder.requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED);
        }
        AwsCredentialsProvider identity = provider != null
                ? new Borrowed(provider)
                : client.credentialsProvider(
                        settings.accessKeyId(), settings.secretAccessKey(), settings.sessionToken());
        origin = identity;
        if (identity instanceof SdkAutoCloseable closeable) {
            owned.push(closeable);
        }
        if (!settings.isRemoteSigningEnabled()) {
            stsClients = () -> sts(new Borrowed(identity), http);
        }
        builder.credentialsProvider(
                settings.isRemoteSigningEnabled()
                        ? AnonymousCredentialsProvider.create()
                        : properties.containsKey(AwsProperties.CLIENT_ASSUME_ROLE_ARN)
                                ? role(identity, http)
                                : identity);
        try {
            S3Client s3 = builder.build();
            owned.push(s3);
            return s3;
        } catch (SdkClientException e) {
            throw properties.containsKey(AwsClientProperties.CLIENT_REGION) ? e : noRegion(e);
        }
    }

    private static InvalidInputException noRegion(SdkClientException cause) {
        return new InvalidInputException("The S3 storage has no region. Call region(...), or set AWS_REGION.", cause);
    }

    /** Iceberg counts the users of its HTTP clients, and the SDK never closes one that it was handed. So it is kept. */
    private SdkHttpClient newHttpClient() {
        class Receiver implements AwsSyncClientBuilder<Receiver, Void> {
            @Nullable
            SdkHttpClient received;

            @Override
            public Receiver httpClient(SdkHttpClient http) {
                received = http;
                return this;
            }

            @Override
            @SuppressWarnings("rawtypes")
            public Receiver httpClientBuilder(SdkHttpClient.Builder builder) {
                return httpClient(builder.build());
            }
        }
        Receiver receiver = new Receiver();
        new HttpClientProperties(properties).applyHttpClientConfigurations(receiver);
        owned.push(requireNonNull(receiver.received));
        return receiver.received;
    }

    /** Iceberg's own factory for roles ignores explicit keys and endpoints. */
    private AwsCredentialsProvider role(AwsCredentialsProvider identity, SdkHttpClient http) {
        StsClient sts = sts(identity, http);
        owned.push(sts);
        return StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts)
                .refreshRequest(ownRoleRequest())
                .build();
    }

    AssumeRoleRequest ownRoleRequest() {
        return roleRequest()
                .roleArn(properties.get(AwsProperties.CLIENT_ASSUME_ROLE_ARN))
                .durationSeconds(
                        PropertyUtil.propertyAsNullableInt(properties, AwsProperties.CLIENT_ASSUME_ROLE_TIMEOUT_SEC))
                .build();
    }

    /** Is empty if STS is Amazon's public one. */
    Optional<String> stsEndpoint() {
        return property(STS_ENDPOINT).or(this::otherServer);
    }

    /** Returns the endpoint, unless it is Amazon's. */
    Optional<String> otherServer() {
        return property(S3FileIOProperties.ENDPOINT).filter(url -> !Endpoints.isAmazon(url));
    }

    private StsClient sts(AwsCredentialsProvider identity, SdkHttpClient http) {
        StsClientBuilder builder = StsClient.builder().httpClient(http).credentialsProvider(identity);
        stsEndpoint().map(URI::create).ifPresent(builder::endpointOverride);
        Optional.ofNullable(properties.getOrDefault(
                        AwsProperties.CLIENT_ASSUME_ROLE_REGION, properties.get(AwsClientProperties.CLIENT_REGION)))
                .map(Region::of)
                .ifPresent(builder::region);
        return builder.build();
    }

    /** Returns a client for the caller to close. It signs as the storage does before it takes on any role. */
    StsClient newStsClient() {
        if (stsClients == null) {
            throw new UnsupportedFeatureException(
                    "The S3 storage cannot vend credentials, because a client factory or a"
                            + " remote signer keeps its own. Give it keys(...) or credentials(...) instead.");
        }
        return stsClients.get();
    }

    /** Returns what every request for a role has in common. */
    AssumeRoleRequest.Builder roleRequest() {
        return AssumeRoleRequest.builder()
                .externalId(properties.get(AwsProperties.CLIENT_ASSUME_ROLE_EXTERNAL_ID))
                .roleSessionName(properties.getOrDefault(AwsProperties.CLIENT_ASSUME_ROLE_SESSION_NAME, SESSION_NAME))
                .applyMutation(this::addSessionTags);
    }

    private void addSessionTags(AssumeRoleRequest.Builder request) {
        List<Tag> tags =
                PropertyUtil.propertiesWithPrefix(properties, AwsProperties.CLIENT_ASSUME_ROLE_TAGS_PREFIX)
                        .entrySet()
                        .stream()
                        .map(tag -> Tag.builder()
                                .key(tag.getKey())
                                .value(tag.getValue())
                                .build())
                        .toList();
        if (!tags.isEmpty()) {
            request.tags(tags);
        }
    }

    /** Hides that the application's provider can be closed, which the SDK would do with its client. */
    private record Borrowed(AwsCredentialsProvider provider) implements AwsCredentialsProvider {
        @Override
        public AwsCredentials resolveCredentials() {
            return provider.resolveCredentials();
        }
    }

    Optional<String> property(String key) {
        return Optional.ofNullable(properties.get(key));
    }

    Map<String, String> properties() {
        return Map.copyOf(properties);
    }

    @Nullable
    AwsCredentialsProvider origin() {
        return origin;
    }

    Region region() {
        return io.client().serviceClientConfiguration().region();
    }

    S3FileIO io() {
        return io;
    }

    S3FileIOProperties settings() {
        return settings;
    }

    Encryption encryption() {
        return encryption;
    }

    List<String> secrets() {
        return Secrets.among(properties);
    }

    @Override
    public void close() {
        while (!owned.isEmpty()) {
            owned.pop().close();
        }
    }
}
