package dev.lakehouse.gcs;

import static dev.lakehouse.spi.Credentials.Access.READ;
import static dev.lakehouse.spi.Credentials.Access.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.StorageException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.spi.Credentials;
import dev.lakehouse.spi.Store;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is asked of the token exchange. The fake does not evaluate a boundary. */
class GcsVendingTest {
    private final FakeGcs gcs = new FakeGcs("lake");
    private final FakeAccounts accounts = gcs.accounts();
    private final GcsStorage storage = GcsStorage.at("gs://lake")
            .endpoint(gcs.endpoint())
            .accessToken(accounts.newToken("lake@test"))
            .property("gcs.sts.endpoint", gcs.endpoint() + "/v1/token")
            .property("gcs.retry.min-wait-ms", "1");

    @AfterEach
    void stop() {
        gcs.close();
    }

    private static Credentials vend(GcsStorage from, String folder, Credentials.Access access) {
        try (Store store = from.open(new Store.Context(Runnable::run, 0))) {
            return store.vend(folder, access).orElseThrow();
        }
    }

    private FakeAccounts.Exchange exchange() {
        assertThat(accounts.exchanges()).hasSize(1);
        return accounts.exchanges().get(0);
    }

    private List<JsonObject> rules() {
        return JsonParser.parseString(exchange().boundary())
                .getAsJsonObject()
                .getAsJsonObject("accessBoundary")
                .getAsJsonArray("accessBoundaryRules")
                .asList()
                .stream()
                .map(JsonElement::getAsJsonObject)
                .toList();
    }

    private static void assertRule(JsonObject rule, String role, String condition) {
        assertThat(rule.get("availableResource").getAsString())
                .isEqualTo("//storage.googleapis.com/projects/_/buckets/lake");
        assertThat(rule.get("availablePermissions").getAsString()).isEqualTo("inRole:roles/storage." + role);
        assertThat(rule.getAsJsonObject("availabilityCondition")
                        .get("expression")
                        .getAsString())
                .isEqualTo(condition);
    }

    @Test
    void aReaderGetsATokenThatViewsAndListsItsFolder() {
        Credentials vended = vend(storage.serviceAccountKey(accounts.newKey("key@test")), "gs://lake/db/t", READ);

        assertThat(exchange().scope()).isEqualTo("https://www.googleapis.com/auth/cloud-platform");
        assertThat(rules()).hasSize(1);
        assertRule(
                rules().get(0),
                "objectViewer",
                "resource.name.startsWith('projects/_/buckets/lake/objects/db/t/')"
                        + " || api.getAttribute('storage.googleapis.com/objectListPrefix', '').startsWith('db/t/')");
        assertThat(vended.expiry())
                .isBetween(Instant.now().plusSeconds(3300), Instant.now().plusSeconds(3600));
        assertThat(vended.properties())
                .isEqualTo(Map.of(
                        "gcs.oauth2.token", exchange().issued(),
                        "gcs.oauth2.token-expires-at",
                                String.valueOf(vended.expiry().toEpochMilli())));
    }

    @Test
    void aWriterAlsoChangesAllButTableMetadata() {
        vend(storage, "gs://lake/db/t/", WRITE);

        assertThat(rules()).hasSize(2);
        assertRule(
                rules().get(1),
                "objectUser",
                "resource.name.startsWith('projects/_/buckets/lake/objects/db/t/')"
                        + " && !resource.name.endsWith('.metadata.json') && !resource.name.endsWith('.metadata.json.gz')");
    }

    @Test
    void quotesInAFolderStayText() {
        vend(storage, "gs://lake/it's (\"a\" || 'b')", READ);

        assertRule(rules().get(0), "objectViewer", """
                resource.name.startsWith('projects/_/buckets/lake/objects/it\\'s ("a" || \\'b\\')/') || \
                api.getAttribute('storage.googleapis.com/objectListPrefix', '').startsWith('it\\'s ("a" || \\'b\\')/')""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gs://lake", "gs://lake/a\\", "gs://lake/a\nb", "gs://la'ke/t"})
    void aFolderThatIsNotPlainIsRefused(String folder) {
        assertThatThrownBy(() -> vend(storage, folder, READ)).isInstanceOf(InvalidInputException.class);
        assertThat(accounts.exchanges()).isEmpty();
    }

    @Test
    void anImpersonatedAccountIsTheOneThatIsNarrowed() {
        vend(
                storage.impersonate("other@test")
                        .property("gcs.impersonate.endpoint", accounts.impersonationUrl("other@test")),
                "gs://lake/t",
                READ);

        assertThat(exchange().account()).isEqualTo("other@test");
    }

    @Test
    void aUsersTokenPassesOnItsEndWhichHasToBeKnown() {
        GcsStorage user = storage.accessToken(accounts.newToken("user"));
        long end = Instant.now().plusSeconds(120).toEpochMilli();

        assertThat(vend(user.property("gcs.oauth2.token-expires-at", String.valueOf(end)), "gs://lake/t", READ)
                        .expiry())
                .isEqualTo(Instant.ofEpochMilli(end));
        assertThatThrownBy(() -> vend(user, "gs://lake/t", READ))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("gcs.oauth2.token-expires-at");
    }

    @Test
    void aBusyExchangeIsAskedAgain() {
        accounts.failNextExchanges(2);

        assertThat(vend(storage, "gs://lake/t", READ).properties())
                .containsValue(exchange().issued());
    }

    @Test
    void aRefusalDoesNotShowTheTokenThatWasSent() {
        assertThatThrownBy(() -> vend(storage.serviceAccountKey(accounts.newKey("barred@test")), "gs://lake/t", READ))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("key or token is wrong", "invalid_grant")
                .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("ya29."));
    }

    @Test
    void anAnonymousStorageCannotVend() {
        GcsStorage anonymous = GcsStorage.at("gs://lake")
                .endpoint(gcs.endpoint())
                .property("gcs.sts.endpoint", gcs.endpoint() + "/v1/token")
                .property("gcs.no-auth", "true");

        assertThatThrownBy(() -> vend(anonymous, "gs://lake/t", READ)).isInstanceOf(UnsupportedFeatureException.class);
    }
}
