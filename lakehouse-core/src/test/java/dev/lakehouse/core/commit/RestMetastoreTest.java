package dev.lakehouse.core.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.AlreadyExistsException;
import dev.lakehouse.Assignments;
import dev.lakehouse.Commit;
import dev.lakehouse.CommitConflictException;
import dev.lakehouse.CommitUnknownException;
import dev.lakehouse.LakeLoad;
import dev.lakehouse.LakeTable;
import dev.lakehouse.LakeTransaction;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Metastore;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.LakeTest;
import dev.lakehouse.core.RestServer;
import dev.lakehouse.core.RestServer.Mishap;
import dev.lakehouse.core.Site;
import dev.lakehouse.core.Threads;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The lakehouse as a client of Iceberg's own REST server, which stands on the stock JDBC catalog. */
class RestMetastoreTest extends LakeTest {
    private JdbcCatalog behind;
    private RestServer server;

    @BeforeEach
    void connect() throws Exception {
        behind = new Site("jdbc:sqlite:" + folder.resolve("server.db"), folder.resolve("lake/warehouse"))
                .stockCatalog("server", "V1");
        server = new RestServer(behind);
        reopen(builder -> builder.metastore(Metastore.rest(server.uri()).token(RestServer.TOKEN)));
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
        behind.close();
    }

    private Lakehouse another() {
        return Lakehouse.builder()
                .local(folder.resolve("lake"))
                .metastore(Metastore.rest(server.uri()).oauth2("app", "its-secret"))
                .build();
    }

    @Test
    void aLandingZoneIsLoadedOnceAndItsTableReplaced() throws IOException {
        Path in = Files.createDirectory(folder.resolve("in"));
        LakeLoad load = lake.newLoad("raw.t").from(in).onlyNewFiles();
        Files.writeString(in.resolve("a.jsonl"), "{\"id\": 1}");
        load.run();
        Files.writeString(in.resolve("b.jsonl"), "{\"id\": 2}\n{\"id\": \"two\"}");

        assertThat(load.rejectsTo("raw.bad").run().rejectedRows()).isOne();
        assertThat(ids(lake.table("raw.t").scan())).containsExactly(1L, 2L);
        assertThat(lake.table("raw.bad").scan().count()).isOne();

        lake.newTable("raw.t").createOrReplaceFrom(lake.rows(Order.class, orders(5, 7)));
        assertThat(lake.table("raw.t").scan().list(Order.class)).isEqualTo(orders(5, 7));
    }

    @Test
    void aTableIsCreatedWhereTheServerChoosesAndThenWrittenAndRead() {
        LakeTable orders = newOrders()
                .key("id")
                .partitionBy("month(placed_at)")
                .sortBy("id")
                .formatVersion(3)
                .create();
        Commit first = orders.append(orders(0, 100));
        orders.append(orders(100, 200));
        orders.setProperty("owner", "sales");

        assertThat(orders.location()).endsWith("/warehouse/sales/orders");
        assertThat(orders.scan().list(Order.class)).isEqualTo(orders(0, 200));
        assertThat(orders.scan().atSnapshot(first.snapshotId()).count()).isEqualTo(100);
        assertThat(newOrders().key("id").createIfAbsent().properties()).containsEntry("owner", "sales");
        Table stock = behind.loadTable(TableIdentifier.parse("sales.orders"));
        assertThat(stock.currentSnapshot().summary()).containsEntry("total-records", "200");
        assertThat(org.apache.iceberg.TableUtil.formatVersion(stock)).isEqualTo(3);
        assertThatThrownBy(() -> newOrders().create()).isInstanceOf(AlreadyExistsException.class);
        assertThat(lake.check().isOk()).isTrue();
    }

    @Test
    void tablesAndNamespacesAreListedRenamedDroppedAndRegistered() {
        newOrders().create().append(orders(0, 3));
        lake.renameTable("sales.orders", "old.eu.orders");
        lake.setNamespaceProperty("old", "owner", "ada");
        String metadata = lake.table("old.eu.orders").metadataLocation();

        assertThat(lake.tables()).containsExactly("old.eu.orders");
        assertThat(lake.namespaces()).containsExactly("old", "old.eu", "sales");
        assertThat(lake.namespaceProperties("old")).containsEntry("owner", "ada");
        assertThat(lake.tableExists("old.eu.orders.files")).isFalse();
        assertThatThrownBy(() -> lake.table("sales.orders")).isInstanceOf(NotFoundException.class);
        assertThat(lake.dropTable("old.eu.orders")).isTrue();
        assertThat(lake.dropNamespace("old.eu")).isTrue();
        assertThat(ids(lake.registerTable("back.orders", metadata).scan())).containsExactly(0L, 1L, 2L);
    }

    @Test
    void rowsAreChangedFromTwoLakehousesWithoutALostUpdate() {
        newOrders().key("id").formatVersion(3).create().append(orders(0, 5));
        try (Lakehouse other = another()) {
            Threads.run(
                    4,
                    thread -> (thread % 2 == 0 ? lake : other)
                            .table("sales.orders")
                            .update(
                                    "id = 0",
                                    Assignments.compute(
                                            "total",
                                            row -> row.get("total", BigDecimal.class)
                                                    .add(BigDecimal.ONE))));
            other.table("sales.orders").addingColumns().upsert(List.of(Map.of("id", 4, "note", "late")));
        }

        assertThat(texts(lake.table("sales.orders").scan().where("id in (0, 4)").select("total", "note")))
                .containsExactly("{total=4.00, note=null}", "{total=null, note=late}");
    }

    @Test
    void aLoadCreatesItsTableInTheSameCommit() {
        newOrders().create().append(orders(0, 50));

        lake.load("raw.orders", files(".parquet").get(0));

        assertThat(lake.table("raw.orders").scan().list(Order.class)).isEqualTo(orders(0, 50));
    }

    @Test
    void writersInTwoLakehousesAllSucceedAndWriteOnce() {
        newOrders().create();
        try (Lakehouse other = another()) {
            Threads.run(4, thread -> {
                for (int write = 0; write < 8; write++) {
                    (thread % 2 == 0 ? lake : other)
                            .table("sales.orders")
                            .once("writer " + thread / 2, write)
                            .append(List.of(order(thread / 2 * 8 + write)));
                }
            });
        }

        assertThat(lake.table("sales.orders").scan().list(Order.class))
                .containsExactlyInAnyOrderElementsOf(orders(0, 16));
    }

    @Test
    void aTransactionConflictsWithACommitToATableThatItOnlyRead() {
        LakeTable orders = newOrders().create();
        LakeTable copies = lake.newTable("sales.copies").schema(Order.class).create();
        Consumer<LakeTransaction> copy =
                tx -> tx.table("sales.copies").append(tx.table("sales.orders").scan());
        orders.append(orders(0, 5));
        // The rival gets in after the last look at the table, so that only the server can notice.
        server.before(() -> behind.loadTable(TableIdentifier.parse("sales.orders"))
                .newAppend()
                .commit());

        assertThatThrownBy(() -> lake.transaction(copy)).isInstanceOf(CommitConflictException.class);
        assertThat(copies.scan().count()).isZero();
        lake.transaction(copy);
        assertThat(copies.scan().count()).isEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOSE_REPLY", "FALSE_CONFLICT", "EMPTY_REPLY"})
    void aCommitWhoseReplyGoesWrongIsFoundAndNotRepeated(Mishap mishap) {
        LakeTable orders = newOrders().create();
        server.arm(mishap);

        orders.append(orders(0, 5));

        assertThat(orders.scan().list(Order.class)).isEqualTo(orders(0, 5));
    }

    @Test
    void aCommitThatCannotBeFoundIsUnknownAndKeepsItsFiles() {
        LakeTable orders = newOrders().create();
        server.arm(Mishap.LOSE_REQUEST);

        assertThatThrownBy(() -> orders.append(orders(0, 5))).isInstanceOf(CommitUnknownException.class);

        assertThat(files(".parquet")).hasSize(1);
        assertThat(files(".avro")).hasSize(2);
    }

    @Test
    void aReadOnlyLakehouseChangesNothing() {
        newOrders().create().append(orders(0, 5));
        reopen(builder -> builder.metastore(Metastore.rest(server.uri()).oauth2("app", "its-secret"))
                .readOnly());

        assertThat(lake.table("sales.orders").scan().count()).isEqualTo(5);
        Stream.<Runnable>of(
                        () -> lake.dropTable("sales.orders"),
                        () -> lake.createNamespace("more"),
                        () -> lake.iceberg().dropTable(TableIdentifier.parse("sales.orders")),
                        () -> lake.table("sales.orders")
                                .iceberg()
                                .updateProperties()
                                .set("a", "b")
                                .commit())
                .forEach(change -> assertThatThrownBy(change::run).hasMessageContaining("readOnly()"));
    }

    @Test
    void aWrongTokenIsRefusedAndNotShownEvenIfTheServerQuotesIt() {
        Metastore wrong = Metastore.rest(server.uri()).token("wrong-token-0123");

        assertThatThrownBy(
                        () -> Lakehouse.builder().local(folder).metastore(wrong).build())
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("Not authorized: Unknown caller")
                .satisfies(failure -> {
                    StringWriter trace = new StringWriter();
                    failure.printStackTrace(new PrintWriter(trace));
                    assertThat(trace.toString() + wrong).doesNotContain("wrong-token");
                });
    }

    @ParameterizedTest
    @EnumSource(names = {"LOSE_REPLY", "FALSE_CONFLICT", "EMPTY_REPLY"})
    void aLoadThatCreatedItsTableKeepsItsFilesWhateverTheReply(Mishap mishap) {
        newOrders().create().append(orders(0, 50));

        server.arm(mishap, "/tables/loaded");
        lake.load("raw.loaded", files(".parquet").get(0));

        assertThat(lake.table("raw.loaded").scan().list(Order.class)).isEqualTo(orders(0, 50));
    }

    @ParameterizedTest
    @ValueSource(strings = {"iceberg", "orders", "failed"})
    void aSecretThatIsACommonWordChangesNoAnswer(String secret) {
        reopen(builder -> builder.metastore(Metastore.rest(server.uri()).oauth2("app", secret)));

        assertThat(lake.tableExists("sales.orders")).isFalse();
        LakeTable orders = newOrders().create();
        server.before(() -> behind.loadTable(TableIdentifier.parse("sales.orders"))
                .newAppend()
                .commit());
        orders.append(orders(0, 5));

        assertThat(orders.scan().list(Order.class)).isEqualTo(orders(0, 5));
    }
}
