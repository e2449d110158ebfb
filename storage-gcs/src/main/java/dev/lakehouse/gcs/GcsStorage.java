package dev.lakehouse.gcs;

import static java.util.Objects.requireNonNull;

import com.google.auth.Credentials;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Storage;
import dev.lakehouse.spi.ObjectStore;
import dev.lakehouse.spi.Store;
import dev.lakehouse.spi.StoreProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.gcp.GCPProperties;
import org.jspecify.annotations.Nullable;

/**
 * A folder in a bucket of Google Cloud Storage. Immutable: each setter returns a changed copy. Of several credentials the
 * last one counts, and with none the Application Default Credentials are used.
 *
 * <pre>{@code
 * GcsStorage.at("gs://acme/lake").serviceAccountKey(Path.of("key.json")).kmsKey(keyName)
 * }</pre>
 */
public final class GcsStorage implements Storage {
    static final List<String> SCHEMES = List.of("gs");

    static final Pattern BUCKET = Pattern.compile("[\\w.-]+");

    private final String location;
    private final StoreProperties properties;
    private final @Nullable Credentials credentials;

    private GcsStorage(String location, StoreProperties properties, @Nullable Credentials credentials) {
        this.location = location;
        this.properties = properties;
        this.credentials = credentials;
    }

    /** Takes {@code gs://bucket/folder}. */
    public static GcsStorage at(String location) {
        return new GcsStorage(
                ObjectStore.warehouse(location, SCHEMES, BUCKET, "gs://bucket/folder"), StoreProperties.NONE, null);
    }

    /**
     * Signs in with the JSON text of a service account's key. Other kinds of credential file can name programs to run
     * and files to send, so they are taken only through {@link #credentials}.
     */
    public GcsStorage serviceAccountKey(String json) {
        return signingWith(null).property(Identity.SERVICE_ACCOUNT_KEY, json);
    }

    /** Signs in with a service account's key file, which is read now. */
    public GcsStorage serviceAccountKey(Path file) {
        try {
            return serviceAccountKey(Files.readString(file));
        } catch (IOException e) {
            // The path is not quoted, because people pass the key itself for it.
            throw new InvalidInputException("Could not read the service account's key file ("
                    + e.getClass().getSimpleName() + "). Check its path and permissions.");
        }
    }

    /** Sends an OAuth2 access token, which is not renewed. */
    public GcsStorage accessToken(String token) {
        return signingWith(null).property(GCPProperties.GCS_OAUTH2_TOKEN, token);
    }

    /** Signs in with the application's own credentials. */
    public GcsStorage credentials(Credentials own) {
        return signingWith(requireNonNull(own, "credentials"));
    }

    private GcsStorage signingWith(@Nullable Credentials own) {
        return new GcsStorage(location, properties.without(Identity.PROPERTIES::contains), own);
    }

    /** Uses the other credentials only to act as the service account of this address, and renews its token. */
    public GcsStorage impersonate(String serviceAccount) {
        return property(GCPProperties.GCS_IMPERSONATE_SERVICE_ACCOUNT, serviceAccount);
    }

    /** Has the service encrypt every new object with {@code projects/p/locations/l/keyRings/r/cryptoKeys/k}. */
    public GcsStorage kmsKey(String name) {
        return property(Encryption.KMS_KEY, name);
    }

    /**
     * Sets {@code gcs.project-id}. No request for an object names a project, so it may be left out and is never looked up.
     * The project that pays for requests is the property {@code gcs.user-project}.
     */
    public GcsStorage project(String id) {
        return property(GCPProperties.GCS_PROJECT_ID, id);
    }

    /** Talks to another address than {@code https://storage.googleapis.com}. */
    public GcsStorage endpoint(String url) {
        return property(GCPProperties.GCS_SERVICE_HOST, url);
    }

    /** Sets any property of Iceberg's {@code GCSFileIO}, such as {@code gcs.encryption-key}. */
    public GcsStorage property(String key, String value) {
        return with(Map.of(key, requireNonNull(value, key)));
    }

    GcsStorage with(Map<String, String> more) {
        return new GcsStorage(location, properties.with(more), credentials);
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public Store open(Store.Context context) {
        return new ObjectStore(new GcsObjects(properties, credentials), context);
    }

    @Override
    public String toString() {
        return location;
    }
}
