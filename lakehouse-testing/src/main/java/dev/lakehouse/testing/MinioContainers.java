package dev.lakehouse.testing;

import dev.lakehouse.Storage;
import java.net.URI;
import java.util.Map;
import java.util.UUID;
import org.testcontainers.containers.MinIOContainer;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Adapts Testcontainers' MinIO. It needs {@code storage-s3} on the classpath. */
public final class MinioContainers {
    private MinioContainers() {}

    /** Makes a new bucket in a running container, so that tests can share one, and returns it as storage. */
    public static Storage storage(MinIOContainer minio) {
        String bucket = "lake-" + UUID.randomUUID();
        try (S3Client s3 = S3Client.builder()
                .endpointOverride(URI.create(minio.getS3URL()))
                .region(Region.US_EAST_1)
                .forcePathStyle(true)
                .credentialsProvider(() -> AwsBasicCredentials.create(minio.getUserName(), minio.getPassword()))
                .build()) {
            s3.createBucket(request -> request.bucket(bucket));
        }
        return Storage.of(
                "s3",
                "s3://" + bucket + "/warehouse",
                Map.of(
                        "s3.endpoint", minio.getS3URL(),
                        "client.region", Region.US_EAST_1.id(),
                        "s3.access-key-id", minio.getUserName(),
                        "s3.secret-access-key", minio.getPassword()));
    }
}
