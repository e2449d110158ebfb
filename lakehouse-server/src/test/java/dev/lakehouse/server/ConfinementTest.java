package dev.lakehouse.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.TableMaintenance;
import dev.lakehouse.core.storage.LocalPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConfinementTest extends ServerTest {
    private LakeTable orders;
    private String neighbour;

    @BeforeEach
    void createTables() throws IOException {
        orders = newOrders().create();
        neighbour = lake.newTable("sales.other")
                .schema(Order.class)
                .create()
                .iceberg()
                .location();
        Files.createSymbolicLink(
                folder.resolve("lake/warehouse/link"), Files.createDirectory(folder.resolve("outside")));
    }

    private List<String> forbidden() {
        String warehouse = warehouse();
        return List.of(
                folder.resolve("outside").toString(),
                warehouse,
                warehouse + "2/t",
                warehouse + "/../t",
                warehouse + "/link/t",
                warehouse + "/sales",
                neighbour,
                neighbour + "/",
                neighbour + "/data/t",
                neighbour + "#x",
                neighbour.replace("file://", ""),
                "relative/t",
                "s3://bucket/t");
    }

    @Test
    void noRouteTakesALocationOutsideTheWarehouseOrInAnotherTable() {
        lake.createView("sales.seen", "select 1 as id");
        String view = "'name': 'v', " + SCHEMA + ", " + VIEW_VERSION;
        String snapshot =
                "{'action': 'add-snapshot', 'snapshot': {'snapshot-id': 1, 'sequence-number': 1, 'timestamp-ms': "
                        + System.currentTimeMillis()
                        + ", 'summary': {'operation': 'append'}, 'manifest-list': '@/list.avro'}}";
        List<List<String>> requests = List.of(
                List.of("/v1/namespaces/sales/tables", "{'name': 't', 'location': '@', " + SCHEMA + "}"),
                List.of(
                        "/v1/namespaces/sales/tables",
                        "{'name': 't', 'location': '@', 'stage-create': true, " + SCHEMA + "}"),
                List.of(
                        "/v1/namespaces/sales/tables",
                        "{'name': 't', 'properties': {'write.metadata.path': '@'}, " + SCHEMA + "}"),
                List.of("/v1/namespaces/sales/views", "{'location': '@', " + view + "}"),
                List.of("/v1/namespaces/sales/views/seen", "{" + setProperty("write.metadata.path", "@") + "}"),
                List.of(ORDERS, "{'updates': [{'action': 'set-location', 'location': '@'}]}"),
                List.of(ORDERS, "{" + setProperty("write.data.path", "@") + "}"),
                List.of(ORDERS, "{" + setProperty("lakehouse.added-files", "@/log.json") + "}"),
                List.of(ORDERS, "{'updates': [" + snapshot + "]}"));
        List<Path> before = files("");

        for (List<String> request : requests) {
            for (String location : forbidden()) {
                String body = request.get(1).replace("@", location);
                assertThat(http.post(request.get(0), body).error())
                        .as(body)
                        .startsWith("400")
                        .containsAnyOf("The location", "The file");
            }
        }

        assertThat(files("")).isEqualTo(before);
        assertThat(folder.resolve("outside")).isEmptyDirectory();
        for (int i = 0; i < requests.size(); i++) {
            String free = i < requests.size() - 1
                    ? warehouse() + "/free/" + i
                    : orders.iceberg().location();
            http.post(
                            requests.get(i).get(0),
                            requests.get(i).get(1).replace("@", free).replace("'t'", "'t" + i + "'"))
                    .ok();
        }
    }

    @Test
    void onlyAFreeTableOfTheWarehouseIsRegistered() throws IOException {
        Function<String, String> register = file -> http.post(
                        "/v1/namespaces/sales/register", "{'name': 'twin', 'metadata-location': '" + file + "'}")
                .error();
        Path secret = Files.writeString(folder.resolve("lake/warehouse/notes.json"), "hunter2");
        Path pointingOut = Files.writeString(
                folder.resolve("lake/warehouse/out.metadata.json"),
                Files.readString(LocalPaths.pathOf(orders.metadataLocation()))
                        .replace(orders.iceberg().location(), folder + "/outside"));

        assertThat(register.apply(orders.metadataLocation())).startsWith("400").contains("another table");
        assertThat(register.apply(folder + "/lake/catalog.db"))
                .startsWith("400")
                .contains("not inside the warehouse");
        assertThat(register.apply(pointingOut.toString())).startsWith("400").contains("not inside the warehouse");
        assertThat(register.apply(secret.toString())).startsWith("400").doesNotContain("hunter2");
        assertThat(register.apply(warehouse() + "/none.json")).startsWith("400").contains("does not exist");
    }

    @Test
    void aJobNeitherReadsNorWritesOutside() {
        TableMaintenance maintenance = client().table("sales.orders").maintenance();

        assertThatThrownBy(() -> maintenance.copyTo(folder + "/outside").submit())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("not inside the warehouse");
        assertThatThrownBy(() -> maintenance.addFiles(warehouse() + "/link").submit())
                .hasMessageContaining("not inside the warehouse");
        assertThat(http.post(ORDERS, "{" + setProperty("write.location-provider.impl", "java.lang.Thread") + "}")
                        .status())
                .isEqualTo(400);
        assertThat(lake.jobs().list()).isEmpty();
    }

    @Test
    void aTableThatTheApplicationPutElsewhereCanStillBeWritten() {
        try (Lakehouse other = Lakehouse.local(folder.resolve("other"))) {
            lake.registerTable(
                    "sales.far",
                    other.newTable("a.far").schema(Order.class).create().metadataLocation());
        }

        client().table("sales.far").append(orders(0, 2));

        assertThat(ids(lake.table("sales.far").scan())).containsExactly(0L, 1L);
    }

    @Test
    void aWorkerReadsNoFileOutsideWhateverAManifestOrALinkSays() throws IOException {
        LakeTable source = lake.newTable("sales.source").schema(Order.class).create();
        source.append(orders(0, 2));
        Path secret = Files.copy(files(".parquet").get(0), folder.resolve("outside/secret.parquet"));
        Path landing = Files.createDirectories(folder.resolve("lake/warehouse/landing/today"));
        Files.createSymbolicLink(landing.resolve("rows.parquet"), secret);
        TableMaintenance maintenance = client().table("sales.orders").maintenance();

        assertThatThrownBy(
                        () -> maintenance.addFiles(landing.toString()).submit().await())
                .hasMessageContaining("outside the warehouse");
        for (String path :
                List.of(secret.toString(), warehouse() + "/link/secret.parquet", warehouse() + "/../catalog.db")) {
            stockClient(Map.of("token", TOKEN))
                    .loadTable(TableIdentifier.parse("sales.orders"))
                    .newAppend()
                    .appendFile(DataFiles.builder(PartitionSpec.unpartitioned())
                            .withPath(path)
                            .withFormat("parquet")
                            .withFileSizeInBytes(Files.size(secret))
                            .withRecordCount(2)
                            .build())
                    .commit();
            orders.append(orders(5, 6));

            assertThatThrownBy(() -> maintenance
                            .copyTo(warehouse() + "/copies/one")
                            .submit()
                            .await())
                    .hasMessageContaining("outside the warehouse");
            assertThatThrownBy(() -> maintenance.compact().sortBy("id").submit().await())
                    .hasMessageContaining("outside the warehouse");
            orders.iceberg().newDelete().deleteFile(path).commit();
            orders.iceberg()
                    .expireSnapshots()
                    .expireOlderThan(Long.MAX_VALUE)
                    .cleanupLevel(org.apache.iceberg.ExpireSnapshots.CleanupLevel.NONE)
                    .commit();
        }

        maintenance.copyTo(warehouse() + "/copies/one").submit().await();
        orders.maintenance().addFiles(secret.toString()).submit().await();
        assertThat(ids(orders.scan())).containsExactlyInAnyOrder(0L, 1L, 5L, 5L, 5L);
    }

    @Test
    void aNewTableTakesNoFolderThatIsInUse() throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("lake/warehouse/landing/2026"))
                        .resolve("raw.csv"),
                "a");
        orders.setProperty("write.data.path", warehouse() + "/far/data");
        BiFunction<String, Boolean, String> create = (location, staged) -> http.post(
                        "/v1/namespaces/sales/tables",
                        "{'name': 't', 'location': '" + warehouse() + location + "', 'stage-create': " + staged + ", "
                                + SCHEMA + "}")
                .error();
        Function<String, String> move = table -> "{'identifier': {'namespace': ['sales'], 'name': '" + table
                + "'}, 'requirements': [], 'updates': [{'action': 'set-location', 'location': '" + warehouse()
                + "/one/place'}]}";

        for (boolean staged : List.of(false, true)) {
            assertThat(create.apply("/landing/2026", staged)).startsWith("400").contains("has files in it");
            assertThat(create.apply("/far/data", staged)).startsWith("400").contains("another table");
            assertThat(create.apply("/future", staged)).startsWith("400").contains("folders of namespaces");
        }
        assertThat(http.post(
                                "/v1/transactions/commit",
                                "{'table-changes': [" + move.apply("orders") + ", " + move.apply("other") + "]}")
                        .error())
                .startsWith("400")
                .contains("another table");
    }
}
