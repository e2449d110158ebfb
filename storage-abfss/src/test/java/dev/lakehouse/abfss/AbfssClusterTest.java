package dev.lakehouse.abfss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.credential.AccessToken;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.spi.Store;
import java.time.OffsetDateTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** What a cluster is told for each kind of identity. No request is sent. */
class AbfssClusterTest {
    private static final String FILE_IO = "org.apache.iceberg.azure.adlsv2.ADLSFileIO";
    private static final AbfssStorage STORAGE = AbfssStorage.at("abfss://lake@Acct.dfs.example.test/warehouse");

    private static final class Offline implements Transport {
        @Override
        public Mono<HttpResponse> send(HttpRequest request) {
            throw new AssertionError(request.getUrl());
        }

        @Override
        public void close() {}
    }

    private static Map<String, String> of(AbfssStorage storage) {
        try (Store store = storage.open(new Store.Context(Runnable::run, 0), new Offline())) {
            return store.clusterProperties();
        }
    }

    @Test
    void withNoIdentityTheClusterUsesItsOwn() {
        assertThat(of(STORAGE.property("adls.retry.num-retries", "1"))).isEqualTo(Map.of("io-impl", FILE_IO));
    }

    @Test
    void aKeyComesWithItsAccount() {
        assertThat(of(STORAGE.sharedKey("a2V5\n")))
                .isEqualTo(Map.of(
                        "io-impl",
                        FILE_IO,
                        "adls.auth.shared-key.account.name",
                        "acct",
                        "adls.auth.shared-key.account.key",
                        "a2V5"));
    }

    @Test
    void anEndpointAndItsSasAreGivenForEverySpellingOfTheHost() {
        assertThat(of(STORAGE.endpoint("https://private.example.test?sig=s")))
                .isEqualTo(Map.of(
                        "io-impl", FILE_IO,
                        "adls.sas-token.Acct.dfs.example.test", "sig=s",
                        "adls.sas-token.acct.dfs.example.test", "sig=s",
                        "adls.sas-token.acct.blob.example.test", "sig=s",
                        "adls.connection-string.Acct.dfs.example.test", "https://private.example.test",
                        "adls.connection-string.acct.dfs.example.test", "https://private.example.test",
                        "adls.connection-string.acct.blob.example.test", "https://private.example.test"));
    }

    @Test
    void theApplicationsCredentialGivesATokenAndASasThatItOverridesStaysHere() {
        AbfssStorage storage = STORAGE.credential(
                        request -> Mono.just(new AccessToken("for " + request.getScopes(), OffsetDateTime.MAX)))
                .property("adls.sas-token", "sig=unused");

        assertThat(of(storage))
                .isEqualTo(Map.of("io-impl", FILE_IO, "adls.token", "for [https://storage.azure.com/.default]"));
    }

    @Test
    void anEncryptionScopeIsRefused() {
        assertThatThrownBy(() -> of(STORAGE.sharedKey("a2V5").encryptionScope("lake")))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("container's default");
    }
}
