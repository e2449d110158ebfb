package dev.lakehouse.abfss;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.LakeManifest;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Storage;
import dev.lakehouse.core.Corpus;
import dev.lakehouse.server.LakehouseServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
@EnabledIfSystemProperty(named = Corpus.PROPERTY, matches = ".+")
class DepotTest {
    record Crate(long id) {}

    @Test
    void aDataOsDepotConnectsThroughTheRestCatalog(@TempDir Path folder) throws Exception {
        String endpoint = "http://127.0.0.1:" + Azurite.PORT + "/" + Azurite.ACCOUNT;
        Storage storage = AbfssStorage.at("abfss://lake@acct.dfs.core.windows.net/warehouse")
                .endpoint(endpoint)
                .sharedKey(Azurite.KEY);
        try (Lakehouse served =
                        Lakehouse.builder().local(folder).storage(storage).build();
                LakehouseServer server =
                        LakehouseServer.on(served).port(0).path("/retail").start()) {
            Map<String, String> variables = Map.of(
                    "CATALOG_PORT",
                    String.valueOf(server.port()),
                    "CATALOG_TOKEN",
                    server.newAdminToken().orElseThrow(),
                    "AZURE_ENDPOINT",
                    endpoint,
                    "AZURE_KEY",
                    Azurite.KEY);
            LakeManifest depot = LakeManifest.at(
                            Path.of(System.getProperty(Corpus.PROPERTY), "../manifests/abfss-depot.yaml"))
                    .variables(variables::get);

            try (Lakehouse lake = Lakehouse.builder().manifest(depot).build()) {
                lake.check().orThrow();
                LakeTable crates = lake.newTable("stock.crates")
                        .schema(Crate.class)
                        .key("id")
                        .create();
                crates.append(List.of(new Crate(6)));
                crates.upsert(List.of(new Crate(6), new Crate(7)));
                lake.sql("delete from stock.crates where id = 6");
                assertThat(crates.maintenance().compact().submit().await().filesAdded())
                        .isEqualTo(1);
                assertThat(crates.maintenance()
                                .expireSnapshots()
                                .olderThan(Duration.ZERO)
                                .run()
                                .removed()
                                .files())
                        .isPositive();
                assertThat(lake.sql("select max(id) from stock.crates").list(Long.class))
                        .containsExactly(7L);
            }

            assertThat(served.table("stock.crates").scan().list(Crate.class)).containsExactly(new Crate(7));
        }
    }
}
