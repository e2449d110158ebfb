package dev.lakehouse.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Mask;
import dev.lakehouse.Privilege;
import dev.lakehouse.Rule;
import dev.lakehouse.Securable;
import dev.lakehouse.core.Minio;
import dev.lakehouse.core.Postgres;
import dev.lakehouse.core.Programs;
import dev.lakehouse.core.Tools;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.util.JsonUtil;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Other engines as clients of {@code lakehouse.jar serve}, on MinIO and PostgreSQL. The library looks at the same tables without the server. */
@Tag("interop")
class RestEnginesTest {
    private static final String KEY = "lake-key";
    private static final String SECRET = "lake-secret";

    /** For the clients that have to make do with vended credentials. */
    private static final String NO_KEY = "no-such-key";

    private static final String MANIFEST = """
            name: engines
            version: v1alpha
            type: lakehouse
            spec:
              iceberg:
                metastore:
                  type: iceberg-jdbc-catalog
                  postgresql: {host: 127.0.0.1, port: %s, database: postgres, schema: engines}
                  secret: database
                storage:
                  type: s3
                  s3: {bucket: lake, relativePath: warehouse, region: us-east-1, endpoint: "%s"}
                  secret: bucket
            ---
            {name: database, version: v2alpha, type: secret, secret: {data: {username: postgres}}}
            ---
            {name: bucket, version: v2alpha, type: secret, secret: {data: {aws_access_key: %s, aws_secret_key: %s}}}
            """;

    /** What each engine has to see of {@code java.items}, and to leave in its own. */
    private static final List<String> ITEMS = List.of("1\tone", "2\tTWO");

    private static String endpoint;
    private static Process server;
    private static String uri;
    private static String credential;
    private static Lakehouse lake;

    record Item(long id, String name) {}

    @BeforeAll
    static void serve(@TempDir Path folder) throws IOException {
        endpoint = "http://127.0.0.1:" + Minio.start(KEY, SECRET, Map.of());
        try (S3Client s3 = S3Client.builder()
                .endpointOverride(URI.create(endpoint))
                .region(Region.US_EAST_1)
                .forcePathStyle(true)
                .credentialsProvider(() -> AwsBasicCredentials.create(KEY, SECRET))
                .build()) {
            s3.createBucket(request -> request.bucket("lake"));
        }
        Path manifest = Files.writeString(
                folder.resolve("lake.yaml"), MANIFEST.formatted(Postgres.port(), endpoint, KEY, SECRET));
        Path output = folder.resolve("output.txt");
        server = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-jar",
                        "../lakehouse-cli/target/lakehouse.jar",
                        "--lake",
                        manifest.toString(),
                        "serve",
                        "--vend-credentials",
                        "--port",
                        "0",
                        "--path",
                        "/engines")
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> Files.readString(output).endsWith("/engines\n"));
        uri = Files.readString(output).strip().replaceFirst("(?s).* ", "");

        lake = Lakehouse.fromManifest(manifest);
        lake.governance().createPrincipal("engine");
        lake.governance().add(new Rule.Member(Rule.Role.DATA_DEVELOPER, "engine"));
        credential = "engine:" + lake.governance().newSecret("engine");
        LakeTable items =
                lake.newTable("java.items").schema(Item.class).key("id").create();
        items.append(List.of(new Item(1, "one"), new Item(2, "two"), new Item(3, "three")));
        items.upsert(List.of(new Item(2, "TWO")));
        items.delete("id = 3");
    }

    @AfterAll
    static void stop() throws InterruptedException {
        server.destroy();
        assertThat(server.waitFor(20, TimeUnit.SECONDS))
                .as("the server stops when it is told to")
                .isTrue();
        lake.close();
    }

    private static List<String> rowsOf(String table) {
        return lake.table(table).scan().list().stream()
                .map(row -> row.get("id") + "\t" + row.get("name"))
                .sorted()
                .toList();
    }

    private static void assertNamesAreDistinct(String namespace) {
        assertThat(List.of("a b", "a+b"))
                .allSatisfy(name -> assertThat(rowsOf(namespace + "." + name)).containsExactly("1\t" + name));
    }

    @Test
    void aReadersCredentialsReadItsTableAndNothingElse() throws IOException {
        String neighbour =
                lake.newTable("java.items2").schema(Item.class).create().metadataLocation();
        lake.governance().createPrincipal("ana");
        lake.governance()
                .add(
                        new Rule.Role("items"),
                        new Rule.Member("items", "ana"),
                        new Rule.Grant("items", Privilege.READ, Securable.table("java.items")));
        TableIdentifier items = TableIdentifier.parse("java.items");

        try (RESTCatalog catalog = new RESTCatalog()) {
            catalog.initialize(
                    "ana",
                    Map.of(
                            "uri", uri,
                            "token", lake.governance().newSecret("ana"),
                            "header.X-Iceberg-Access-Delegation", "vended-credentials",
                            "client.region", "us-east-1",
                            "s3.endpoint", endpoint,
                            "s3.access-key-id", NO_KEY,
                            "s3.secret-access-key", NO_KEY));
            Table table = catalog.loadTable(items);
            String own = lake.table("java.items").metadataLocation();

            assertThat(TableMetadataParser.read(table.io(), own).location()).isEqualTo(table.location());
            List<ThrowingCallable> forbidden = List.of(
                    () -> table.io()
                            .newOutputFile(table.location() + "/data/new")
                            .createOrOverwrite()
                            .close(),
                    () -> table.io().deleteFile(own),
                    () -> TableMetadataParser.read(table.io(), neighbour));
            forbidden.forEach(call -> assertThatThrownBy(call).hasMessageContaining("Status Code: 403"));
            lake.governance().add(new Rule.ColumnMask("items", "java.items", "name", Mask.nulls()));
            assertThatThrownBy(() -> catalog.loadTable(items)).isInstanceOf(ForbiddenException.class);
        }
    }

    @Test
    void pyIceberg(@TempDir Path folder) throws IOException {
        Map<String, String> catalog = Map.of(
                "uri",
                uri,
                "credential",
                credential,
                "s3.endpoint",
                endpoint,
                "s3.region",
                "us-east-1",
                "s3.resolve-region",
                "false",
                "s3.access-key-id",
                NO_KEY,
                "s3.secret-access-key",
                NO_KEY);

        List<String> read = Programs.run(
                folder,
                List.of(
                        Tools.find("pyiceberg").resolve("bin/python").toString(),
                        Path.of("src/test/python/rest_client.py")
                                .toAbsolutePath()
                                .toString(),
                        JsonUtil.mapper().writeValueAsString(catalog)));

        assertThat(read).containsExactlyInAnyOrderElementsOf(ITEMS);
        assertThat(lake.tables("python")).containsExactly("python.a b", "python.a+b", "python.items");
        assertThat(rowsOf("python.items")).isEqualTo(ITEMS);
        assertNamesAreDistinct("python");
    }

    @Test
    void spark(@TempDir Path folder) throws IOException {
        Map<String, String> catalog = Map.of(
                "type",
                "rest",
                "uri",
                uri,
                "credential",
                credential,
                "header.X-Iceberg-Access-Delegation",
                "vended-credentials",
                "scan-planning-mode",
                "server",
                "s3.endpoint",
                endpoint,
                "client.region",
                "us-east-1",
                "s3.path-style-access",
                "true",
                "s3.access-key-id",
                NO_KEY,
                "s3.secret-access-key",
                NO_KEY);

        List<String> read = Spark.run(
                folder,
                catalog,
                List.of(Tools.find("spark-s3")),
                List.of(
                        "select * from java.items order by id",
                        "create namespace spark",
                        "create table spark.draft (id bigint, name string) using iceberg partitioned by (bucket(2, id))",
                        "insert into spark.draft values (1, 'one'), (2, 'two'), (3, 'three')",
                        "merge into spark.draft t using java.items s on t.id = s.id when matched then update set *",
                        "delete from spark.draft where id = 3",
                        "alter table spark.draft rename to spark.items",
                        "create table spark.`a b` using iceberg as select 1 as id, 'a b' as name",
                        "create or replace table spark.`a+b` using iceberg as select 1 as id, 'a+b' as name",
                        "create view spark.latest as select * from spark.items where id > 1",
                        "select * from spark.latest"));

        assertThat(read).containsExactly("1\tone", "2\tTWO", "2\tTWO");
        assertThat(rowsOf("spark.items")).isEqualTo(ITEMS);
        assertThat(lake.views()).contains("spark.latest");
        assertNamesAreDistinct("spark");
    }

    @Test
    void trino(@TempDir Path folder) throws IOException, SQLException {
        Map<String, String> catalog = Map.of(
                "iceberg.catalog.type",
                "rest",
                "iceberg.rest-catalog.uri",
                uri,
                "iceberg.rest-catalog.security",
                "OAUTH2",
                "iceberg.rest-catalog.oauth2.credential",
                credential,
                "fs.s3.enabled",
                "true",
                "s3.endpoint",
                endpoint,
                "s3.region",
                "us-east-1",
                "s3.path-style-access",
                "true",
                "s3.aws-access-key",
                KEY,
                "s3.aws-secret-key",
                SECRET);

        List<String> read;
        try (Connection trino = Trino.start(folder, catalog)) {
            read = Trino.run(
                    trino,
                    "select * from java.items order by id",
                    "create schema trino",
                    "create table trino.draft (id bigint, name varchar) with (partitioning = array['bucket(id, 2)'])",
                    "insert into trino.draft values (1, 'one'), (2, 'two'), (3, 'three')",
                    "merge into trino.draft t using java.items s on t.id = s.id when matched then update set name = s.name",
                    "delete from trino.draft where id = 3",
                    "alter table trino.draft rename to trino.items",
                    "alter table trino.items execute optimize",
                    "create table trino.\"a b\" as select 1 as id, 'x' as name with no data",
                    "create table trino.\"a+b\" as select 1 as id, 'a+b' as name",
                    "insert into trino.\"a b\" values (1, 'a b')",
                    "create view trino.latest as select * from trino.items where id > 1",
                    "select * from trino.latest");
        }

        assertThat(read).containsExactly("1\tone", "2\tTWO", "2\tTWO");
        assertThat(rowsOf("trino.items")).isEqualTo(ITEMS);
        assertThat(lake.views()).contains("trino.latest");
        assertNamesAreDistinct("trino");
    }
}
