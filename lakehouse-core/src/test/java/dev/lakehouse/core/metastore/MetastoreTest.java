package dev.lakehouse.core.metastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Metastore;
import dev.lakehouse.Storage;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.LakeTest;
import dev.lakehouse.core.Postgres;
import dev.lakehouse.core.Site;
import dev.lakehouse.core.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What holds for the metastore on both databases. */
class MetastoreTest {
    private static final Schema SCHEMA = new Schema(NestedField.required(1, "id", Types.LongType.get()));

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void namespacesThatLookAlikeStayApart(Site.Kind kind) {
        try (Lakehouse lake = kind.in(folder).open()) {
            List<String> names = List.of("A_B", "Sales.eu", "a%", "a_b", "axb");
            names.forEach(name -> lake.newTable(name + ".t").schema(SCHEMA).create());

            assertThat(lake.namespaceExists("sales")).isFalse();
            for (String name : names) {
                assertThat(lake.tables(name)).containsExactly(name + ".t");
            }
            lake.dropTable("a_b.t");
            assertThat(lake.dropNamespace("a_b")).isTrue();
            assertThat(lake.dropNamespace("a_b")).isFalse();
            assertThat(lake.namespaces()).containsExactly("A_B", "Sales", "Sales.eu", "a%", "axb");
        }
    }

    @Test
    void aDotInsideALevelNeverReachesTheDeeperNamespace() {
        try (Lakehouse lake = Lakehouse.local(folder)) {
            lake.newTable("a.b.t").schema(SCHEMA).create();
            SupportsNamespaces namespaces = (SupportsNamespaces) lake.iceberg();
            TableIdentifier lookalike = TableIdentifier.of(Namespace.of("a.b"), "t");

            assertThat(lake.iceberg().tableExists(lookalike)).isFalse();
            assertThat(namespaces.namespaceExists(lookalike.namespace())).isFalse();
            assertThatThrownBy(() -> lake.iceberg().dropTable(lookalike, false))
                    .isInstanceOf(InvalidInputException.class);
            for (String level : List.of("x.y", "x/y", "..", "x".repeat(256))) {
                assertThatThrownBy(() -> namespaces.createNamespace(Namespace.of(level)))
                        .isInstanceOf(InvalidInputException.class);
            }
            assertThat(lake.tables()).containsExactly("a.b.t");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCatalogFromBeforeViewsOpensReadOnlyAndMigratesAndStaysUsableByItsOwner(Site.Kind kind) {
        // Iceberg's catalog looks for its tables in every schema, so it needs a database to itself.
        Site site = kind == Site.Kind.SQLITE ? kind.in(folder) : new Site(Postgres.newDatabase(), folder);
        try (JdbcCatalog stock = site.stockCatalog("theirs", "V0")) {
            stock.createTable(TableIdentifier.of("old", "t"), SCHEMA);
            try (Lakehouse lake = site.builder().readOnly().build()) {
                assertThat(lake.table("old.t").scan().count()).isZero();
            }
            try (Lakehouse lake = site.open()) {
                lake.table("old.t").append(List.of(Map.of("id", 1)));
                lake.newTable("new.t").schema(SCHEMA).create();
            }

            assertThat(stock.loadTable(TableIdentifier.of("old", "t"))
                            .currentSnapshot()
                            .summary())
                    .containsEntry("total-records", "1");
            assertThat(stock.tableExists(TableIdentifier.of("new", "t"))).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void lakehousesThatStartTogetherAllOpen(Site.Kind kind) {
        Site site = kind.in(folder);

        Threads.run(6, thread -> {
            try (Lakehouse lake = site.open()) {
                lake.newTable("a.t" + thread % 2).schema(SCHEMA).createIfAbsent();
            }
        });

        try (Lakehouse lake = site.open()) {
            assertThat(lake.tables()).containsExactly("a.t0", "a.t1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anAdditiveMigrationRunsOnOpenAndOneThatLocksOutOlderReleasesOnlyOnRequest(Site.Kind kind) {
        Site site = kind.in(folder);
        site.open().close();
        List<Migrations.Step> steps = new ArrayList<>(Migrations.CURRENT.steps());
        try (Database database = Database.open(site.metastore(), false)) {
            steps.add(new Migrations.Step(false, List.of("CREATE TABLE $.added (a INTEGER)")));
            new Migrations(steps).apply(database, false);
            steps.add(new Migrations.Step(true, List.of("ALTER TABLE $.added RENAME COLUMN a TO b")));

            assertThatThrownBy(() -> new Migrations(steps).apply(database, false))
                    .hasMessageContaining("upgradeMetastore()");
            assertThat(database.<List<String>>read(sql -> sql.columns("added"))).containsExactly("a");
            site.open().close();

            new Migrations(steps).apply(database, true);
            assertThatThrownBy(site::open)
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("newer release");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anApplicationsPoolServesAsItIsAndStaysOpen(Site.Kind kind) throws SQLException {
        Site site = kind.in(folder);
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(site.url());
            pool.setAutoCommit(false);
            pool.setMaximumPoolSize(1);
            try (Lakehouse lake = site.builder().metastore(Metastore.jdbc(pool)).build()) {
                lake.newTable("a.t").schema(SCHEMA).create().append(List.of(Map.of("id", 1)));
            }

            try (Connection connection = pool.getConnection();
                    Lakehouse lake = site.open()) {
                assertThat(connection.getAutoCommit()).isFalse();
                assertThat(lake.table("a.t").scan().count()).isEqualTo(1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anotherWarehouseIsRefused(Site.Kind kind) {
        Site site = kind.in(folder);
        site.open().close();

        assertThatThrownBy(() -> new Site(site.url(), folder.resolve("other")).open())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(
                        site.warehouse().toString(), folder.resolve("other").toString());
    }

    @Test
    void aMovedFolderSaysWhatHappenedAndWorksOnceALinkIsLeft() throws IOException {
        Path original = filledLake();
        Path moved = Files.move(original, folder.resolve("moved"));

        assertThatThrownBy(() -> Lakehouse.local(moved)).hasMessageContainingAll("was moved", original.toString());
        assertThat(original).doesNotExist();

        Files.createSymbolicLink(original, moved);
        try (Lakehouse lake = Lakehouse.local(moved)) {
            lake.table("a.t").append(List.of(Map.of("id", 2)));
            assertThat(lake.table("a.t").scan().list(Long.class)).containsExactly(1L, 2L);
        }
    }

    @Test
    void aCopyIsNeverOpenedOverTheOriginalsFiles() throws IOException {
        Path original = filledLake();
        Path copy = Files.createDirectory(folder.resolve("copy"));
        Files.copy(original.resolve("catalog.db"), copy.resolve("catalog.db"));
        Lakehouse.Builder onOriginalFiles =
                Lakehouse.builder().local(copy).storage(Storage.local(original.resolve("warehouse")));

        assertThatThrownBy(() -> Lakehouse.local(copy)).hasMessageContaining("was copied");
        assertThatThrownBy(onOriginalFiles::build).hasMessageContaining("is a copy of");

        org.sqlite.SQLiteDataSource source = new org.sqlite.SQLiteDataSource();
        source.setUrl("jdbc:sqlite:" + copy.resolve("catalog.db"));
        assertThatThrownBy(() -> Lakehouse.builder()
                        .local(original)
                        .metastore(Metastore.jdbc(source))
                        .build())
                .hasMessageContaining("is a copy of");

        Files.delete(original.resolve("catalog.db"));
        try (Lakehouse lake = onOriginalFiles.build()) {
            assertThat(lake.table("a.t").scan().count()).isEqualTo(1);
        }
    }

    @Test
    void aCopyOfAnotherEnginesCatalogIsRefusedToo() throws IOException {
        Path original = Files.createDirectory(folder.resolve("original"));
        try (JdbcCatalog stock = Site.Kind.SQLITE.in(original).stockCatalog("theirs", "V1")) {
            stock.createTable(TableIdentifier.of("a", "t"), SCHEMA);
        }
        try (Stream<Path> files = Files.walk(original)) {
            for (Path file : files.toList()) {
                Files.copy(
                        file,
                        folder.resolve("copy").resolve(original.relativize(file).toString()));
            }
        }

        assertThatThrownBy(() -> Lakehouse.local(folder.resolve("copy"))).hasMessageContaining("was copied");
    }

    private Path filledLake() {
        try (Lakehouse lake = Lakehouse.local(folder.resolve("original"))) {
            lake.newTable("a.t").schema(SCHEMA).create().append(List.of(Map.of("id", 1)));
        }
        return folder.resolve("original");
    }

    @ParameterizedTest
    @EnumSource
    void aMetastoreFromBeforeJobsGainsTheirTable(Site.Kind kind) {
        Site site = kind.in(folder);
        try (Lakehouse lake = site.open()) {
            lake.newTable("a.t").schema(LakeTest.Order.class).create();
        }
        try (Database database = Database.open(site.metastore(), false)) {
            database.write(sql -> sql.update("DROP TABLE $.lakehouse_jobs")
                    + sql.update("DROP TABLE $.lakehouse_reservations")
                    + sql.update("DROP TABLE $.lakehouse_principals")
                    + sql.update("DROP TABLE $.lakehouse_tokens")
                    + sql.update("DROP TABLE $.lakehouse_receipts")
                    + sql.update("DROP TABLE $.lakehouse_rules")
                    + sql.update("DROP TABLE $.lakehouse_audit")
                    + sql.update("DELETE FROM $.lakehouse_migrations WHERE version > 1"));
        }

        try (Lakehouse reader = site.builder().readOnly().build()) {
            assertThat(reader.jobs().list()).isEmpty();
        }
        try (Lakehouse lake = site.open()) {
            assertThat(lake.table("a.t").maintenance().verify().submit().await(Duration.ofMinutes(1)))
                    .isPresent();
        }
    }
}
