package dev.lakehouse.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.storage.ReadOnlyStore;
import dev.lakehouse.spi.Store;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.aws.AwsClientProperties;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;

/** What a cluster is told for each kind of identity. No request is sent. */
class S3ClusterTest {
    private static final Store.Context CONTEXT = new Store.Context(Runnable::run, 0);
    private static final S3Storage AMAZON = S3Storage.at("s3://lake")
            .region("eu-west-1")
            .property("http-client.proxy-endpoint", "http://127.0.0.1:" + S3Proxy.PORT);

    static Map<String, String> of(S3Storage storage) {
        try (Store store = storage.open(CONTEXT)) {
            return new ReadOnlyStore(store).clusterProperties();
        }
    }

    @Test
    void withNoIdentityTheClusterUsesItsOwn() {
        assertThat(of(AMAZON.sseKms("alias/lake").vendingRole("vend").property("uri", "elsewhere")))
                .containsEntry("io-impl", "org.apache.iceberg.aws.s3.S3FileIO")
                .containsEntry("client.region", "eu-west-1")
                .containsEntry("s3.sse.type", "kms")
                .containsEntry("s3.sse.key", "alias/lake")
                .doesNotContainKeys("s3.access-key-id", "client.factory", "s3.vending.role-arn", "uri");
    }

    @Test
    void theClusterTakesOnARoleByItselfInTheBucketsRegion() {
        assertThat(of(AMAZON.assumeRole("role", "ours").property("client.assume-role.region", "us-east-2")))
                .containsEntry("client.factory", "org.apache.iceberg.aws.AssumeRoleAwsClientFactory")
                .containsEntry("client.assume-role.arn", "role")
                .containsEntry("client.assume-role.external-id", "ours")
                .containsEntry("client.assume-role.session-name", "lakehouse")
                .containsEntry("client.assume-role.region", "eu-west-1")
                .doesNotContainKey("s3.access-key-id");
    }

    @Test
    void theApplicationsProviderIsAskedEachTime() {
        AtomicInteger calls = new AtomicInteger();
        S3Storage storage = AMAZON.keys("other", "keys")
                .credentials(() -> AwsSessionCredentials.create("id", "key", "token" + calls.incrementAndGet()));

        try (Store store = storage.open(CONTEXT)) {
            assertThat(store.clusterProperties())
                    .containsEntry("s3.access-key-id", "id")
                    .containsEntry("s3.session-token", "token1");
            assertThat(store.clusterProperties()).containsEntry("s3.session-token", "token2");
        }
    }

    @Test
    void anAnonymousStorageStaysAnonymous() {
        Map<String, String> cluster = of(AMAZON.credentials(AnonymousCredentialsProvider.create()));

        assertThat(new AwsClientProperties(cluster).credentialsProvider(null, null, null))
                .isInstanceOf(AnonymousCredentialsProvider.class);
    }

    @Test
    void aRemoteSignerIsRefused() {
        S3Storage signed = AMAZON.property("s3.remote-signing-enabled", "true")
                .property("uri", "http://127.0.0.1:" + S3Proxy.PORT)
                .property("signer.endpoint", "v1/sign");

        assertThatThrownBy(() -> of(signed))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("remote signer");
    }
}
