package dev.lakehouse.s3;

import dev.lakehouse.InvalidInputException;
import java.util.Locale;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;

/** The headers of server-side encryption. Those that are null are not sent. */
record Encryption(
        @Nullable ServerSideEncryption kind,
        @Nullable String kmsKey,
        @Nullable String customerAlgorithm,
        @Nullable String customerKey,
        @Nullable String customerKeyMd5) {

    static Encryption of(S3FileIOProperties settings) {
        String key = settings.sseKey();
        return switch (settings.sseType().toLowerCase(Locale.ROOT)) {
            case S3FileIOProperties.SSE_TYPE_NONE -> managed(null, null);
            case S3FileIOProperties.SSE_TYPE_S3 -> managed(ServerSideEncryption.AES256, null);
            case S3FileIOProperties.SSE_TYPE_KMS -> managed(ServerSideEncryption.AWS_KMS, key);
            case S3FileIOProperties.DSSE_TYPE_KMS -> managed(ServerSideEncryption.AWS_KMS_DSSE, key);
            case S3FileIOProperties.SSE_TYPE_CUSTOM ->
                new Encryption(null, null, ServerSideEncryption.AES256.name(), key, settings.sseMd5());
            default ->
                throw new InvalidInputException(
                        "The storage's s3.sse.type is not one of none, s3, kms, dsse-kms and custom.");
        };
    }

    private static Encryption managed(@Nullable ServerSideEncryption kind, @Nullable String kmsKey) {
        return new Encryption(kind, kmsKey, null, null, null);
    }

    boolean usesKms() {
        return kind == ServerSideEncryption.AWS_KMS || kind == ServerSideEncryption.AWS_KMS_DSSE;
    }

    /** Leaves out the keys. */
    @Override
    public String toString() {
        return "Encryption";
    }
}
