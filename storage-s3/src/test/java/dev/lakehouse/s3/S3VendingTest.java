package dev.lakehouse.s3;

import static dev.lakehouse.spi.Credentials.Access.READ;
import static dev.lakehouse.spi.Credentials.Access.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.StorageException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.MemoryStorage;
import dev.lakehouse.core.storage.ReadOnlyStore;
import dev.lakehouse.spi.Credentials;
import dev.lakehouse.spi.Store;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a storage that is set up for Amazon asks of STS, which is a fake on 127.0.0.1. Nothing is sent to S3. */
class S3VendingTest {
    private static final String ROLE = "arn:aws:iam::123456789012:role/vend";
    private static final Store.Context CONTEXT = new Store.Context(Runnable::run, 0);

    private final Map<String, String> asked = new ConcurrentHashMap<>();
    private volatile int status = 200;
    private volatile String reply = """
            <AssumeRoleResponse><AssumeRoleResult><Credentials>
              <AccessKeyId>id</AccessKeyId><SecretAccessKey>key</SecretAccessKey><SessionToken>token</SessionToken>
              <Expiration>2033-05-18T03:33:20Z</Expiration>
            </Credentials></AssumeRoleResult></AssumeRoleResponse>""";
    private HttpServer sts;

    @BeforeEach
    void start() throws IOException {
        sts = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        sts.createContext("/", exchange -> {
            try (exchange) {
                for (String field : new String(exchange.getRequestBody().readAllBytes(), UTF_8).split("&", -1)) {
                    String[] parts = field.split("=", 2);
                    asked.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
                }
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(reply.getBytes(UTF_8));
            }
        });
        sts.start();
    }

    @AfterEach
    void stop() {
        sts.stop(0);
    }

    private String endpoint() {
        return "http://127.0.0.1:" + sts.getAddress().getPort();
    }

    /** The fake is also the proxy, so that no request can leave the machine. */
    private S3Storage withoutRole() {
        return S3Storage.at("s3://lake")
                .region("eu-west-1")
                .keys("own-id", "hunter2")
                .property("http-client.proxy-endpoint", endpoint());
    }

    private S3Storage amazon() {
        return withoutRole().vendingRole(ROLE).property("client.assume-role.endpoint", endpoint());
    }

    private static Credentials vend(S3Storage storage, String folder, Credentials.Access access) {
        try (Store store = storage.open(CONTEXT)) {
            return store.vend(folder, access).orElseThrow();
        }
    }

    @Test
    void aReaderGetsAnHourOfTheRoleWithinItsFolder() throws IOException {
        Credentials vended = vend(amazon().property("client.assume-role.external-id", "ours"), "s3a://lake/db/t", READ);

        assertThat(asked)
                .containsEntry("RoleArn", ROLE)
                .containsEntry("DurationSeconds", "3600")
                .containsEntry("ExternalId", "ours");
        assertThat(JsonUtil.mapper().readTree(asked.get("Policy")))
                .isEqualTo(JsonUtil.mapper().readTree("""
                {"Version": "2012-10-17", "Statement": [
                  {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::lake/db/t/*"},
                  {"Effect": "Allow", "Action": "s3:ListBucket", "Resource": "arn:aws:s3:::lake",
                   "Condition": {"StringLike": {"s3:prefix": "db/t/*"}}}]}"""));
        assertThat(vended.properties())
                .isEqualTo(Map.of(
                        "s3.access-key-id", "id",
                        "s3.secret-access-key", "key",
                        "s3.session-token", "token",
                        "s3.session-token-expires-at-ms", "2000000000000",
                        "s3.path-style-access", "false",
                        "client.region", "eu-west-1",
                        "s3.region", "eu-west-1"));
    }

    @Test
    void theVendingRoleComesBeforeTheStoragesOwn() {
        vend(amazon().assumeRole(ROLE + "-own"), "s3://lake/t", READ);
        assertThat(asked).containsEntry("RoleArn", ROLE);

        vend(
                withoutRole().assumeRole(ROLE + "-own").property("client.assume-role.endpoint", endpoint()),
                "s3://lake/t",
                READ);
        assertThat(asked).containsEntry("RoleArn", ROLE + "-own");
    }

    @Test
    void kmsIsAllowedThroughS3AndOnlyAWriterMakesKeys() {
        vend(amazon().sseKms("alias/lake"), "s3://lake/t", READ);
        assertThat(asked.get("Policy"))
                .contains("kms:Decrypt", "kms:ViaService")
                .doesNotContain("kms:GenerateDataKey");

        vend(amazon().sseKms("alias/lake"), "s3://lake/t", WRITE);
        assertThat(asked.get("Policy")).contains("kms:Decrypt", "kms:GenerateDataKey");
    }

    @Test
    void aCustomersKeyIsNotVended() {
        S3Storage storage = amazon().property("s3.sse.type", "custom")
                .property("s3.sse.key", "c2VjcmV0")
                .property("s3.sse.md5", "bWQ1");

        assertThat(vend(storage, "s3://lake/t", READ).properties()).doesNotContainValue("c2VjcmV0");
    }

    @Test
    void thePolicyNamesTheRegionsPartitionInAscii() {
        vend(amazon().region("cn-north-1"), "s3://lake/売", READ);

        assertThat(asked.get("Policy")).contains("arn:aws-cn:s3:::lake/\\u58f2/*");
    }

    @Test
    void amazonNeedsARole() {
        assertThatThrownBy(() -> vend(withoutRole(), "s3://lake/t", READ))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("s3.vending.role-arn");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lake",
                "lake/",
                "lake//t",
                "lake/t*",
                "lake/t?sig=hunter2",
                "lake/${aws:userid}",
                "lake/t/..",
                "la*/t",
                "id:hunter2@lake/t"
            })
    void aFolderThatCouldMeanOthersIsRefused(String folder) {
        assertThatThrownBy(() -> vend(amazon(), "s3://" + folder, READ))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageNotContaining("hunter2");
        assertThat(asked).isEmpty();
    }

    @Test
    void aRoleThatDoesNotTrustTheStorageIsAMissingPermission() {
        status = 403;
        reply =
                "<ErrorResponse><Error><Code>AccessDenied</Code><Message>hunter2 is not authorized to perform: sts:AssumeRole</Message></Error></ErrorResponse>";

        assertThatThrownBy(() -> vend(amazon(), "s3://lake/t", READ))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("s3://lake/t/", "no permission", "sts:AssumeRole")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void aReadOnlyStoreVendsOnlyForReading() {
        try (Store store = amazon().open(CONTEXT)) {
            Store readOnly = new ReadOnlyStore(store);

            assertThat(readOnly.vend("s3://lake/t", READ)).isPresent();
            assertThatThrownBy(() -> readOnly.vend("s3://lake/t", WRITE)).hasMessageContaining("readOnly()");
        }
    }

    @Test
    void aClusterGetsANewSessionOfTheStoragesOwnRoleAndNotItsKeys() {
        S3Storage storage =
                amazon().assumeRole(ROLE + "-own", "ours").property("client.assume-role.timeout-sec", "7200");

        Map<String, String> cluster = S3ClusterTest.of(storage);

        assertThat(asked)
                .containsEntry("RoleArn", ROLE + "-own")
                .containsEntry("ExternalId", "ours")
                .containsEntry("DurationSeconds", "7200")
                .doesNotContainKey("Policy");
        assertThat(cluster).containsEntry("s3.session-token", "token").doesNotContainValue("hunter2");
        assertThat(cluster.keySet()).noneMatch(key -> key.contains("role"));
    }

    @Test
    void aSessionThatAClusterIsRefusedShowsNoSecret() {
        status = 403;
        reply = "<ErrorResponse><Error><Code>AccessDenied</Code><Message>Not hunter2</Message></Error></ErrorResponse>";

        assertThatThrownBy(() -> S3ClusterTest.of(amazon().assumeRole(ROLE)))
                .isInstanceOf(StorageException.class)
                .hasMessageStartingWith("Could not get credentials for a cluster")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void aServiceWithoutSuchCredentialsVendsNone() {
        try (Store store = new MemoryStorage().open(CONTEXT)) {
            assertThat(store.vend("mem://bucket/t", READ)).isEmpty();
        }
    }
}
