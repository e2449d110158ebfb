package dev.lakehouse.s3;

import static dev.lakehouse.s3.S3Contract.BUCKET;
import static dev.lakehouse.s3.S3Contract.KEY_ID;
import static dev.lakehouse.s3.S3Contract.SECRET;
import static dev.lakehouse.spi.Credentials.Access.READ;
import static dev.lakehouse.spi.Credentials.Access.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.StorageException;
import dev.lakehouse.spi.Credentials;
import dev.lakehouse.spi.Store;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** What a server that enforces session policies lets the holder of vended credentials do. */
@Tag("interop")
class MinioVendingTest {
    private final String db = UUID.randomUUID() + "/";
    private final S3Client owner = S3Contract.client(MinioTest.PORT);
    private final S3Storage storage = S3Storage.at("s3://" + BUCKET)
            .endpoint("http://127.0.0.1:" + MinioTest.PORT)
            .region("us-east-1")
            .keys(KEY_ID, SECRET);

    @AfterEach
    void close() {
        owner.close();
    }

    private Credentials vend(S3Storage from, String folder, Credentials.Access access) {
        try (Store store = from.open(new Store.Context(Runnable::run, 0))) {
            return store.vend("s3://" + BUCKET + "/" + db + folder, access).orElseThrow();
        }
    }

    private S3Client holder(String folder, Credentials.Access access) {
        Map<String, String> vended = vend(storage, folder, access).properties();
        return S3Client.builder()
                .endpointOverride(URI.create(vended.get("s3.endpoint")))
                .region(Region.of(vended.get("client.region")))
                .forcePathStyle(Boolean.valueOf(vended.get("s3.path-style-access")))
                .credentialsProvider(() -> AwsSessionCredentials.create(
                        vended.get("s3.access-key-id"),
                        vended.get("s3.secret-access-key"),
                        vended.get("s3.session-token")))
                .build();
    }

    private void put(S3Client s3, String name, String text) {
        s3.putObject(request -> request.bucket(BUCKET).key(db + name), RequestBody.fromString(text));
    }

    private String get(S3Client s3, String name) {
        return s3.getObjectAsBytes(request -> request.bucket(BUCKET).key(db + name))
                .asUtf8String();
    }

    private void delete(S3Client s3, String name) {
        s3.deleteObject(request -> request.bucket(BUCKET).key(db + name));
    }

    private List<String> list(S3Client s3, String prefix) {
        return s3.listObjectsV2(request -> request.bucket(BUCKET).prefix(db + prefix)).contents().stream()
                .map(S3Object::key)
                .map(key -> key.substring(db.length()))
                .toList();
    }

    private String startUpload(S3Client s3, String name) {
        return s3.createMultipartUpload(request -> request.bucket(BUCKET).key(db + name))
                .uploadId();
    }

    private static void assertDenied(ThrowingCallable request) {
        assertThatThrownBy(request)
                .isInstanceOfSatisfying(
                        S3Exception.class,
                        e -> assertThat(e.awsErrorDetails().errorCode()).isEqualTo("AccessDenied"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "a \"b\" c'd+%20", "売上é"})
    void aReaderReadsAndListsItsFolderAndChangesNothing(String table) {
        put(owner, table + "/data/a", "own");

        try (S3Client reader = holder(table, READ)) {
            assertThat(get(reader, table + "/data/a")).isEqualTo("own");
            assertThat(list(reader, table + "/")).containsExactly(table + "/data/a");
            assertThat(list(reader, table + "/data/")).containsExactly(table + "/data/a");
            assertDenied(() -> put(reader, table + "/data/b", "new"));
            assertDenied(() -> startUpload(reader, table + "/data/b"));
            assertDenied(() -> delete(reader, table + "/data/a"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void noNeighbourIsReachedEvenIfItsNameStartsAlike(Credentials.Access access) {
        try (S3Client holder = holder("t", access)) {
            for (String neighbour : List.of("t2/", "other/")) {
                put(owner, neighbour + "a", "theirs");

                assertDenied(() -> get(holder, neighbour + "a"));
                assertDenied(() -> list(holder, neighbour));
                assertDenied(() -> put(holder, neighbour + "a", "new"));
                assertDenied(() -> delete(holder, neighbour + "a"));
            }
            assertDenied(() -> list(holder, "t"));
            assertDenied(() -> list(holder, ""));
            assertDenied(() -> holder.listObjectsV2(request -> request.bucket(BUCKET)));
        }
    }

    @Test
    void aWriterPutsUploadsInPartsAndDeletes() {
        try (S3Client writer = holder("t/", WRITE)) {
            put(writer, "t/metadata/snap.avro", "small");
            String name = db + "t/data/large";
            String upload = startUpload(writer, "t/data/large");
            String tag = writer.uploadPart(
                            request -> request.bucket(BUCKET)
                                    .key(name)
                                    .uploadId(upload)
                                    .partNumber(1),
                            RequestBody.fromString("part"))
                    .eTag();
            writer.completeMultipartUpload(request -> request.bucket(BUCKET)
                    .key(name)
                    .uploadId(upload)
                    .multipartUpload(all -> all.parts(
                            CompletedPart.builder().partNumber(1).eTag(tag).build())));
            String unwanted = startUpload(writer, "t/data/large");
            writer.abortMultipartUpload(
                    request -> request.bucket(BUCKET).key(name).uploadId(unwanted));
            delete(writer, "t/metadata/snap.avro");

            assertThat(list(writer, "t/")).containsExactly("t/data/large");
            assertThat(get(writer, "t/data/large")).isEqualTo("part");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"t/metadata/1.metadata.json", "t/1.gz.metadata.json", "t/metadata/1.metadata.json.gz"})
    void aWriterOnlyReadsTableMetadata(String name) {
        put(owner, name, "committed");

        try (S3Client writer = holder("t", WRITE)) {
            assertDenied(() -> put(writer, name, "changed"));
            assertDenied(() -> put(writer, name.replace("1", "2"), "new"));
            assertDenied(() -> startUpload(writer, name));
            assertDenied(() -> delete(writer, name));
            assertThat(writer.deleteObjects(request -> request.bucket(BUCKET)
                                    .delete(all -> all.objects(ObjectIdentifier.builder()
                                            .key(db + name)
                                            .build())))
                            .errors())
                    .hasSize(1);
            assertThat(get(writer, name)).isEqualTo("committed");
        }
    }

    @Test
    void aStoreWritesWithThePropertiesAloneAndUnderTheKmsKey() throws IOException {
        Credentials vended =
                vend(storage.sseKms("lake-key").assumeRole("arn:aws:iam::123456789012:role/lake"), "t", WRITE);

        try (Store io =
                S3Storage.at("s3://" + BUCKET).with(vended.properties()).open(new Store.Context(Runnable::run, 0))) {
            try (OutputStream out =
                    io.newOutputFile("s3://" + BUCKET + "/" + db + "t/a").create()) {
                out.write('x');
            }
        }

        assertThat(owner.headObject(request -> request.bucket(BUCKET).key(db + "t/a"))
                        .ssekmsKeyId())
                .endsWith("lake-key");
        assertThat(vended.expiry())
                .isBetween(Instant.now().plusSeconds(3300), Instant.now().plusSeconds(3605));
    }

    @Test
    void aWrongKeyIsExplainedWithoutBeingShown() {
        assertThatThrownBy(() -> vend(storage.keys(KEY_ID, "hunter2"), "t", READ))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("key or token is wrong")
                .hasMessageNotContaining("hunter2");
    }
}
