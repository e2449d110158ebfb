package dev.lakehouse.s3;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Storage;
import dev.lakehouse.spi.ObjectStore;
import dev.lakehouse.spi.Store;
import dev.lakehouse.spi.StoreProperties;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/**
 * A folder in an S3 bucket. Immutable: each setter returns a changed copy. Credentials and a region that are not given
 * come from the AWS SDK's default chains.
 *
 * <pre>{@code
 * S3Storage.at("s3://acme/lake").region("eu-west-1").assumeRole(roleArn).sseKms(keyArn)
 * }</pre>
 */
public final class S3Storage implements Storage {
    static final List<String> SCHEMES = List.of("s3", "s3a", "s3n");

    static final Pattern BUCKET = Pattern.compile("[\\w.-]+");

    private final String location;
    private final StoreProperties properties;
    private final @Nullable AwsCredentialsProvider provider;

    private S3Storage(String location, StoreProperties properties, @Nullable AwsCredentialsProvider provider) {
        this.location = location;
        this.properties = properties;
        this.provider = provider;
    }

    /** Takes {@code s3://bucket/folder}. {@code s3a://} is the same place, and new tables keep the scheme that is given. */
    public static S3Storage at(String location) {
        return new S3Storage(
                ObjectStore.warehouse(location, SCHEMES, BUCKET, "s3://bucket/folder"), StoreProperties.NONE, null);
    }

    /** Signs with a long-lived access key. */
    public S3Storage keys(String accessKeyId, String secretAccessKey) {
        return keys(accessKeyId, secretAccessKey, "");
    }

    /** Signs with temporary credentials, which are not renewed. */
    public S3Storage keys(String accessKeyId, String secretAccessKey, String sessionToken) {
        return new S3Storage(location, properties, null)
                .property(S3FileIOProperties.ACCESS_KEY_ID, accessKeyId)
                .property(S3FileIOProperties.SECRET_ACCESS_KEY, secretAccessKey)
                .property(S3FileIOProperties.SESSION_TOKEN, sessionToken);
    }

    /** Signs with what the application's own provider gives, in place of any keys. The provider is never closed. */
    public S3Storage credentials(AwsCredentialsProvider credentials) {
        return new S3Storage(location, properties, requireNonNull(credentials, "credentials"));
    }

    /** Uses the other credentials only to take on this role, and renews it in time. */
    public S3Storage assumeRole(String roleArn) {
        return property(AwsProperties.CLIENT_ASSUME_ROLE_ARN, roleArn);
    }

    /** Takes on a role that asks for an external id. */
    public S3Storage assumeRole(String roleArn, String externalId) {
        return assumeRole(roleArn).property(AwsProperties.CLIENT_ASSUME_ROLE_EXTERNAL_ID, externalId);
    }

    /** Vends credentials for a folder as sessions of this role. The default is the role of {@link #assumeRole}. */
    public S3Storage vendingRole(String roleArn) {
        return property(FolderSessions.ROLE, roleArn);
    }

    /** Has the service encrypt every new object with this KMS key, given by its id, alias or ARN. */
    public S3Storage sseKms(String key) {
        return property(S3FileIOProperties.SSE_TYPE, S3FileIOProperties.SSE_TYPE_KMS)
                .property(S3FileIOProperties.SSE_KEY, key);
    }

    /** Sets the bucket's region. With an {@link #endpoint}, the default is that in Amazon's address, or {@code us-east-1}. */
    public S3Storage region(String region) {
        return property(AwsClientProperties.CLIENT_REGION, region);
    }

    /** Talks to another server than Amazon's, such as {@code https://minio.example.com}, with buckets in the path. */
    public S3Storage endpoint(String url) {
        return property(S3FileIOProperties.ENDPOINT, url);
    }

    /** Sets any property of Iceberg's {@code S3FileIO}, such as {@code s3.write.storage-class}. */
    public S3Storage property(String key, String value) {
        return with(Map.of(key, requireNonNull(value, key)));
    }

    S3Storage with(Map<String, String> more) {
        return new S3Storage(location, properties.with(more), provider);
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public Store open(Store.Context context) {
        return new ObjectStore(new S3Objects(new S3Connection(properties, provider)), context);
    }

    @Override
    public String toString() {
        return location;
    }
}
