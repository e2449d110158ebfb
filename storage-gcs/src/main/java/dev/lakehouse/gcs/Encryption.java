package dev.lakehouse.gcs;

import static org.apache.iceberg.gcp.GCPProperties.GCS_DECRYPTION_KEY;
import static org.apache.iceberg.gcp.GCPProperties.GCS_ENCRYPTION_KEY;

import com.google.api.client.http.HttpHeaders;
import com.google.common.hash.Hashing;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.spi.StoreProperties;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What requests say about server-side encryption: a key in Cloud KMS, or the headers for one that the user supplies. */
final class Encryption {
    static final String KMS_KEY = "gcs.kms-key-name";

    private static final String KEY_HEADER = "x-goog-encryption-key";
    private static final int AES_256_BYTES = 32;

    private final @Nullable String kmsKey;
    private final Map<String, String> forWrites;
    private final Map<String, String> forReads;

    Encryption(StoreProperties properties) {
        properties.allowEncryptionOnlyBy(List.of(KMS_KEY, GCS_ENCRYPTION_KEY, GCS_DECRYPTION_KEY));
        kmsKey = properties.text(KMS_KEY).orElse(null);
        forWrites = headers(properties, GCS_ENCRYPTION_KEY).orElse(Map.of());
        forReads = headers(properties, GCS_DECRYPTION_KEY).orElse(forWrites);
        if (kmsKey != null && !forWrites.isEmpty()) {
            throw new InvalidInputException("The storage has both " + KMS_KEY + " and " + GCS_ENCRYPTION_KEY
                    + ", and an object can have only one key. Remove one of the two.");
        }
    }

    private static Optional<Map<String, String>> headers(StoreProperties properties, String name) {
        return properties
                .text(name)
                .map(text -> decode(name, text.strip()))
                .map(key -> Map.of(
                        "x-goog-encryption-algorithm",
                        "AES256",
                        KEY_HEADER,
                        Base64.getEncoder().encodeToString(key),
                        "x-goog-encryption-key-sha256",
                        Base64.getEncoder()
                                .encodeToString(Hashing.sha256().hashBytes(key).asBytes())));
    }

    private static byte[] decode(String name, String text) {
        if (!text.matches("[A-Za-z0-9+/]{43}=?")) {
            throw new InvalidInputException("The storage's " + name + " is not " + AES_256_BYTES + " bytes in Base64.");
        }
        return Base64.getDecoder().decode(text);
    }

    @Nullable
    String kmsKey() {
        return kmsKey;
    }

    Map<String, String> clusterProperties() {
        if (kmsKey != null) {
            throw new UnsupportedFeatureException(
                    "A cluster cannot use the storage, because Iceberg's GCSFileIO cannot name"
                            + " a KMS key. Make the key the bucket's default, and remove kmsKey(...).");
        }
        Map<String, String> keys = new HashMap<>();
        Optional.ofNullable(forWrites.get(KEY_HEADER)).ifPresent(key -> keys.put(GCS_ENCRYPTION_KEY, key));
        Optional.ofNullable(forReads.get(KEY_HEADER)).ifPresent(key -> keys.put(GCS_DECRYPTION_KEY, key));
        return keys;
    }

    void addToWrite(HttpHeaders headers) {
        headers.putAll(forWrites);
    }

    void addToRead(HttpHeaders headers) {
        headers.putAll(forReads);
    }
}
