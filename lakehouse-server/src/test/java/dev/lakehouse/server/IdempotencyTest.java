package dev.lakehouse.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.core.Site;
import dev.lakehouse.core.Threads;
import dev.lakehouse.core.storage.LocalPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IdempotencyTest extends ServerTest {
    private static final String FIRST_SCHEMA =
            "'requirements': [{'type': 'assert-current-schema-id', 'current-schema-id': 0}]";

    @Test
    void everyChangeTakesEffectOnceAlsoAcrossARestart() {
        List<Function<Http, Http.Answer>> changes = List.of(
                caller -> caller.post("/v1/namespaces", "{'namespace': ['sales']}"),
                caller -> caller.post("/v1/namespaces/sales/tables", "{'name': 'draft', " + SCHEMA + "}"),
                caller -> caller.post(
                        "/v1/tables/rename",
                        "{'source': {'namespace': ['sales'], 'name': 'draft'}, 'destination': {'namespace': ['sales'], 'name': 'orders'}}"),
                caller -> caller.post(ORDERS, "{" + setProperty("k", "v") + "}"),
                caller -> caller.post("/v1/lakehouse/jobs", "{'table': 'sales.orders', 'operation': 'verify'}"),
                caller -> caller.delete(ORDERS),
                caller -> caller.delete("/v1/namespaces/sales"));

        for (Function<Http, Http.Answer> change : changes) {
            String key = UUID.randomUUID().toString();
            JsonNode first = change.apply(http.with("Idempotency-Key", key)).ok();
            restart(UnaryOperator.identity());
            JsonNode second = change.apply(http.with("Idempotency-Key", key.toUpperCase(Locale.ROOT)))
                    .ok();
            assertThat(second.has("id") ? second.get("id") : second)
                    .isEqualTo(first.has("id") ? first.get("id") : first);
        }

        assertThat(lake.jobs().list()).hasSize(1);
    }

    @Test
    void aRepetitionUndoesNoLaterChange() {
        LakeTable orders = newOrders().property("same", "old").create();
        Http setter = http.withNewKey();
        Http idle = http.withNewKey();
        Http purger = http.withNewKey();

        setter.post(ORDERS, "{" + setProperty("k", "old") + "}").ok();
        idle.post(ORDERS, "{'updates': [{'action': 'set-current-schema', 'schema-id': 0}]}")
                .ok();
        orders.setProperty("k", "new");
        orders.alter().dropColumn("total").commit();
        setter.post(ORDERS, "{" + setProperty("k", "old") + "}").ok();
        idle.post(ORDERS, "{'updates': [{'action': 'set-current-schema', 'schema-id': 0}]}")
                .ok();
        assertThat(orders.properties()).containsEntry("k", "new");
        assertThat(orders.schema().findField("total")).isNull();

        purger.delete(ORDERS + "?purgeRequested=true").ok();
        newOrders().create().append(orders(0, 1));
        purger.delete(ORDERS + "?purgeRequested=true").ok();
        assertThat(ids(lake.table("sales.orders").scan())).containsExactly(0L);
    }

    @Test
    void aRefusalIsFinalAndAKeyServesOneRequest() {
        Http caller = http.withNewKey();
        String refusal = caller.post(ORDERS, "{" + setProperty("k", "v") + "}").error();
        LakeTable orders = newOrders().create();

        assertThat(caller.post(ORDERS, "{" + setProperty("k", "v") + "}").error())
                .isEqualTo(refusal)
                .startsWith("404");
        assertThat(caller.post(ORDERS, "{" + setProperty("k", "other") + "}").status())
                .isEqualTo(422);
        assertThat(http.with("Idempotency-Key", "1").post(ORDERS, "{}").status())
                .isEqualTo(400);
        assertThat(orders.properties()).doesNotContainKey("k");
    }

    @Test
    void aCommitThatSucceededIsNeverSaidToHaveFailed() {
        newOrders().create();
        Http caller = http.withNewKey();
        String commit = "{" + FIRST_SCHEMA + ", " + setProperty("k", "v") + "}";
        caller.post(ORDERS, commit).ok();
        lake.table("sales.orders").alter().dropColumn("total").commit();

        assertThat(http.withNewKey().post(ORDERS, commit).status()).isEqualTo(409);
        assertThat(caller.post(ORDERS, commit).status()).isEqualTo(200);
        assertThat(caller.bearing("ended").post(ORDERS, commit).error()).startsWith("500 CommitStateUnknownException");
    }

    @Test
    void aRepetitionDescribesTheTableThatWasChangedAndNeverANamesake() throws IOException {
        LakeTable orders = newOrders().create();
        Http caller = http.withNewKey();
        String commit = "{" + setProperty("k", "v") + "}";
        JsonNode first = caller.post(ORDERS, commit).ok();
        orders.setProperty("k", "later");
        lake.renameTable("sales.orders", "sales.moved");

        assertThat(caller.post(ORDERS, commit).ok()).isEqualTo(first);
        newOrders().create();
        assertThat(caller.post(ORDERS, commit).ok()).isEqualTo(first);

        Files.delete(LocalPaths.pathOf(first.get("metadata-location").asText()));
        assertThat(caller.post(ORDERS, commit).error()).startsWith("500 CommitStateUnknownException");
        lake.dropTable("sales.orders");
        lake.renameTable("sales.moved", "sales.orders");
        assertThat(caller.post(ORDERS, commit).ok().at("/metadata/properties/k").asText())
                .isEqualTo("later");
    }

    @Test
    void oneKeySentToTwoReplicasAtOnceMakesOneJob() {
        Site site = Site.Kind.POSTGRES.in(folder);
        List<Lakehouse> lakes = Stream.generate(
                        () -> closeLater(site.builder().workers(0).build()))
                .limit(2)
                .toList();
        List<String> replicas = lakes.stream()
                .map(each -> closeLater(serverOn(each).start()).uri())
                .toList();
        lakes.get(0).newTable("sales.orders").schema(Order.class).create();
        Map<String, String> headers = http.withNewKey().headers();

        Threads.run(
                8,
                number -> assertThat(new Http(http.client(), replicas.get(number % 2), headers)
                                .post("/v1/lakehouse/jobs", "{'table': 'sales.orders', 'operation': 'compact'}")
                                .ok()
                                .get("id")
                                .asLong())
                        .isEqualTo(1));

        assertThat(lakes.get(0).jobs().list()).hasSize(1);
    }
}
