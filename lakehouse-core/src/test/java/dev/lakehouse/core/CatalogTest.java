package dev.lakehouse.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.AlreadyExistsException;
import dev.lakehouse.Commit;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.NotFoundException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest extends LakeTest {
    @Test
    void tablesAndTheirRowsSurviveReopening() {
        newOrders().create().append(orders(0, 3));
        reopen(builder -> builder);

        assertThat(lake.tables()).containsExactly("sales.orders");
        assertThat(lake.table("sales.orders").scan().list(Order.class)).isEqualTo(orders(0, 3));
    }

    @Test
    void creatingATableCreatesItsNamespaces() {
        lake.newTable("sales.eu.orders").schema(Order.class).create();
        lake.dropTable("sales.eu.orders");

        assertThat(lake.namespaces()).containsExactly("sales", "sales.eu");
    }

    @Test
    void aNamespaceWithContentIsNotDropped() {
        newOrders().create();
        lake.createNamespace("a.b");

        assertThatThrownBy(() -> lake.dropNamespace("sales"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("not empty");
        assertThatThrownBy(() -> lake.dropNamespace("a")).hasMessageContaining("not empty");
        assertThatThrownBy(() -> lake.createNamespace("sales")).isInstanceOf(AlreadyExistsException.class);
    }

    @Test
    void namespacesKeepProperties() {
        lake.createNamespace("sales");
        lake.setNamespaceProperty("sales", "owner", "o'brien");
        lake.setNamespaceProperty("sales", "tier", "gold");
        lake.removeNamespaceProperty("sales", "tier");

        assertThat(lake.namespaceProperties("sales")).isEqualTo(Map.of("owner", "o'brien"));
        assertThatThrownBy(() -> lake.namespaceProperties("other")).isInstanceOf(NotFoundException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "a..t", ".t", "a.", "a/b.t", "a.../t", "a.t\n", "a. t", "a.b\\c"})
    void namesThatCouldCollideOrEscapeAreRefused(String name) {
        assertThatThrownBy(() -> lake.newTable(name)).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void anOverlongNameIsRefusedAndALongOneWorks() {
        assertThatThrownBy(() -> lake.newTable("a." + "t".repeat(256))).hasMessageContaining("255");

        LakeTable table = lake.newTable("ż".repeat(255) + "." + "ż".repeat(255))
                .schema(Order.class)
                .create();
        table.append(orders(0, 1));
        assertThat(table.scan().count()).isEqualTo(1);
    }

    @Test
    void aRenamedTableKeepsItsRowsAndItsNamesakeGetsAnotherFolder() {
        LakeTable orders = newOrders().create();
        orders.append(orders(0, 3));
        lake.renameTable("sales.orders", "archive.orders");

        assertThatThrownBy(() -> orders.scan().count())
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("sales.orders");
        assertThat(lake.table("archive.orders").scan().count()).isEqualTo(3);
        assertThat(newOrders().create().location())
                .isNotEqualTo(lake.table("archive.orders").location());
        assertThatThrownBy(() -> lake.renameTable("sales.orders", "archive.orders"))
                .isInstanceOf(AlreadyExistsException.class);
        assertThatThrownBy(() -> lake.renameTable("sales.none", "sales.other")).isInstanceOf(NotFoundException.class);
    }

    @Test
    void aDroppedTableCanBeRegisteredAgain() {
        LakeTable orders = newOrders().create();
        orders.append(orders(0, 3));
        String metadata = orders.metadataLocation();

        assertThat(lake.dropTable("sales.orders")).isTrue();
        assertThat(lake.dropTable("sales.orders")).isFalse();
        assertThat(lake.registerTable("old.orders", metadata).scan().list(Order.class))
                .isEqualTo(orders(0, 3));
        assertThatThrownBy(() -> lake.registerTable("old.orders", metadata)).isInstanceOf(AlreadyExistsException.class);
        assertThatThrownBy(() -> lake.registerTable("old.other", metadata + "x"))
                .isInstanceOf(NotFoundException.class);
    }

    @Test
    void oldMetadataFilesAreTrimmed() {
        LakeTable orders = newOrders()
                .property("write.metadata.previous-versions-max", "2")
                .create();
        IntStream.range(0, 6).forEach(i -> orders.append(orders(i, i + 1)));

        lake.close();
        assertThat(files(".metadata.json")).hasSize(3);
    }

    @Test
    void aRegisteredTableLosesNoFileUntilItIsOwned() {
        Map<String, String> trimming = Map.of(
                "write.metadata.previous-versions-max", "1", "write.metadata.delete-after-commit.enabled", "true");
        Path foreign = folder.resolve("lake/warehouse/foreign");
        new HadoopTables()
                .create(
                        lake.rows(Order.class, List.of()).schema(),
                        PartitionSpec.unpartitioned(),
                        trimming,
                        foreign.toString());
        lake.registerTable("old.t", foreign.resolve("metadata/v1.metadata.json").toString());
        lake.renameTable("old.t", "old.orders");
        LakeTable orders = lake.table("old.orders");

        IntStream.range(0, 4).forEach(i -> orders.append(orders(i, i + 1)));
        assertThat(files(".metadata.json")).hasSize(5);

        orders.takeOwnership();
        orders.append(orders(4, 5));
        lake.close();
        assertThat(files(".metadata.json")).hasSize(5);
    }

    @Test
    void neitherNameOfATableThatIsRegisteredTwiceMayDeleteItsFiles() {
        LakeTable orders = newOrders().create();
        Commit first = orders.append(orders(0, 1));
        orders.append(orders(1, 2));
        LakeTable twin = lake.registerTable("sales.twin", orders.metadataLocation());

        assertThatThrownBy(orders::takeOwnership).hasMessageContaining("sales.twin");
        twin.iceberg().expireSnapshots().expireSnapshotId(first.snapshotId()).commit();
        lake.iceberg().dropTable(TableIdentifier.of("sales", "twin"), true);

        reopen(builder -> builder);
        assertThat(ids(lake.table("sales.orders").scan().atSnapshot(first.snapshotId())))
                .containsExactly(0L);
        lake.table("sales.orders").takeOwnership();
    }

    @Test
    void aPurgeDeletesATablesOwnFilesAndNoneThatItImported() {
        LakeTable source = lake.newTable("sales.source").schema(Order.class).create();
        source.append(orders(0, 1));
        List<Path> before = files("");
        LakeTable orders = newOrders().create();
        orders.append(orders(1, 2));
        orders.iceberg().newAppend().appendFile(dataFiles(source).get(0)).commit();

        lake.iceberg().dropTable(TableIdentifier.of("sales", "orders"), true);

        assertThat(files("")).isEqualTo(before);
    }

    @Test
    void icebergsJdbcCatalogSharesTheMetastore() {
        LakeTable orders = newOrders().create();
        orders.append(orders(0, 3));
        try (JdbcCatalog stock = new JdbcCatalog()) {
            stock.setConf(new org.apache.hadoop.conf.Configuration());
            stock.initialize(
                    "lakehouse",
                    Map.of(
                            "uri",
                            "jdbc:sqlite:" + folder.resolve("lake/catalog.db"),
                            "warehouse",
                            folder.resolve("stock").toString()));
            stock.loadTable(TableIdentifier.of("sales", "orders"))
                    .updateProperties()
                    .set("by", "stock")
                    .commit();
            stock.createTable(TableIdentifier.of("theirs", "t"), orders.schema());
        }

        assertThat(orders.properties()).containsEntry("by", "stock");
        assertThat(lake.tables()).containsExactly("sales.orders", "theirs.t");
    }

    @Test
    void catalogsInOneMetastoreAreToldApartByName() {
        newOrders().create();
        reopen(builder -> builder);
        assertThat(lake.tables()).containsExactly("sales.orders");

        reopen(builder -> builder.name("two"));
        assertThat(lake.tables()).isEmpty();
        lake.createNamespace("x");
        assertThatThrownBy(() -> Lakehouse.local(folder.resolve("lake"))).hasMessageContaining("[lakehouse, two]");
    }

    @Test
    void aReadOnlyLakehouseReadsAndNeverWrites() {
        newOrders().create().append(orders(0, 3));
        List<Path> before = files("");
        reopen(Lakehouse.Builder::readOnly);
        LakeTable orders = lake.table("sales.orders");

        assertThat(newOrders().createIfAbsent().scan().count()).isEqualTo(3);
        assertThatThrownBy(() -> orders.append(orders(3, 4))).hasMessageContaining("readOnly()");
        assertThatThrownBy(() -> lake.dropTable("sales.orders")).hasMessageContaining("readOnly()");
        assertThatThrownBy(
                        () -> orders.iceberg().updateProperties().set("a", "b").commit())
                .hasMessageContaining("readOnly()");
        assertThat(files("")).isEqualTo(before);
    }

    @Test
    void aFolderMayHaveOddCharactersInItsName() {
        Path odd = folder.resolve("my lake 50%20 #1?x=y");
        try (Lakehouse other = Lakehouse.local(odd)) {
            LakeTable orders =
                    other.newTable("sales.orders").schema(Order.class).create();
            orders.append(orders(0, 3));
            assertThat(ids(orders.scan())).containsExactly(0L, 1L, 2L);
        }
        assertThat(odd.resolve("catalog.db")).isNotEmptyFile();
    }

    @Test
    void closingEndsEveryThreadAndRefusesFurtherCalls() {
        LakeTable orders = newOrders().create();
        orders.append(orders(0, 100_000));
        orders.scan().list();
        lake.close();

        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("lakehouse-"));
        assertThatThrownBy(() -> orders.scan().count()).hasMessageContaining("closed");
    }
}
