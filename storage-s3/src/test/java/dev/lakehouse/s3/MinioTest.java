package dev.lakehouse.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.Checkup;
import dev.lakehouse.core.Minio;
import dev.lakehouse.spi.Store;
import dev.lakehouse.testing.FaultyProxy;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/** MinIO has roles, policies and encryption, which s3proxy lacks. */
@Tag("interop")
class MinioTest extends S3Contract {
    private static final String ROLE = "arn:aws:iam::123456789012:role/lake";
    static final int PORT = withBucket(Minio.start(
            KEY_ID,
            SECRET,
            Map.of(
                    "MINIO_KMS_SECRET_KEY",
                    "lake-key:" + java.util.Base64.getEncoder().encodeToString(bytes(32)))));

    @Override
    protected int serverPort() {
        return PORT;
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 20 << 20})
    void objectsAreEncryptedWithTheKmsKey(int size) {
        write(open(s3().sseKms("lake-key")), at("file"), bytes(size));

        HeadObjectResponse object = closeLater(client(PORT))
                .headObject(request -> request.bucket(BUCKET).key(folder + "/file"));
        assertThat(object.serverSideEncryption()).isEqualTo(ServerSideEncryption.AWS_KMS);
        assertThat(object.ssekmsKeyId()).endsWith("lake-key");
        assertThat(Arrays.mismatch(read(store(), at("file")), bytes(size))).isEqualTo(-1);
    }

    @Test
    void aClusterWritesAsTheRoleWithTheKmsKey() throws IOException {
        assertThat(assertAClusterSharesFiles(s3().assumeRole(ROLE).sseKms("lake-key"))
                        .properties())
                .containsKey("s3.session-token")
                .doesNotContainValue(SECRET);

        assertThat(closeLater(client(PORT))
                        .headObject(request -> request.bucket(BUCKET).key(folder + "/theirs"))
                        .ssekmsKeyId())
                .endsWith("lake-key");
    }

    @Test
    void anAssumedRoleSignsEveryRequest() throws IOException {
        FaultyProxy proxy = newProxy();

        openLake(storage(proxy.endpoint(), BUCKET, folder, SECRET).assumeRole(ROLE), newMetastore())
                .check()
                .orThrow();

        List<String> requests = proxy.takeRequests();
        assertThat(requests.get(0)).startsWith("POST / ").contains(KEY_ID);
        assertThat(requests.subList(1, requests.size()))
                .isNotEmpty()
                .allSatisfy(request -> assertThat(request)
                        .containsIgnoringCase("X-Amz-Security-Token")
                        .doesNotContain(KEY_ID));
    }

    @Test
    void aRoleThatCannotBeAssumedIsNamedAsACredentialProblem() {
        Checkup checkup = openLake(
                        storage(endpoint(), BUCKET, folder, wrongSecret()).assumeRole(ROLE), newMetastore())
                .check();

        assertThat(checkup.toString()).contains("key or token is wrong");
    }

    @Test
    void aCheckNamesThePermissionsThatASessionLacks() {
        Credentials session = closeLater(StsClient.builder()
                        .endpointOverride(URI.create(endpoint()))
                        .region(Region.US_EAST_1)
                        .credentialsProvider(() -> AwsBasicCredentials.create(KEY_ID, SECRET))
                        .build())
                .assumeRole(
                        request -> request.roleArn(ROLE).roleSessionName("test").policy("""
                        {"Version": "2012-10-17", "Statement": [
                          {"Effect": "Allow", "Action": ["s3:GetObject", "s3:PutObject"], "Resource": "arn:aws:s3:::lake/*"}]}"""))
                .credentials();

        Checkup checkup = openLake(
                        s3().keys(session.accessKeyId(), session.secretAccessKey(), session.sessionToken()),
                        newMetastore())
                .check();

        assertThat(checkup.toString())
                .contains("write: ok", "read: ok", "no permission to list", "no permission to delete")
                .doesNotContain(session.sessionToken());
    }

    @Test
    void aSoftDeleteAddsItsTagsToThoseOfTheObject() {
        Store store = open(s3().property("s3.write.tags.team", "sales")
                .property("s3.delete-enabled", "false")
                .property("s3.delete.tags.state", "dead"));
        write(store, at("a#1"), bytes(1));

        store.deleteFile(at("a#1"));
        store.deleteFile(at("absent"));

        assertThat(closeLater(client(PORT))
                        .getObjectTagging(request -> request.bucket(BUCKET).key(folder + "/a#1"))
                        .tagSet())
                .extracting(tag -> tag.key() + "=" + tag.value())
                .containsExactlyInAnyOrder("team=sales", "state=dead");
    }
}
