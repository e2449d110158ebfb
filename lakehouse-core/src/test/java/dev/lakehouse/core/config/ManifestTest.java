package dev.lakehouse.core.config;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeManifest;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.MaintenancePolicy;
import dev.lakehouse.Metastore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.Driver;

class ManifestTest extends ManifestFixture {
    record Crate(long id) {}

    @Test
    void aLocalManifestOpensTheSameLakehouseAsItsFolder() {
        try (Lakehouse lake = Lakehouse.fromManifest(write("lake.yaml", LOCAL))) {
            lake.newTable("yard.crates").schema(Crate.class).create().append(List.of(new Crate(7)));
        }

        try (Lakehouse lake = Lakehouse.local(folder)) {
            assertThat(lake.table("yard.crates").scan().list(Crate.class)).containsExactly(new Crate(7));
            assertThat(lake.iceberg().name()).isEqualTo("lakehouse");
        }
    }

    @Test
    void pathsStartAtTheManifestAndNothingIsMadeBeforeBuild() {
        Path file = write(
                "lake.yaml",
                LOCAL.replace("sqlite}", "sqlite, sqlite: {path: a/c.db}, catalogName: yard}")
                        .replace("local}", "local, local: {path: b/w}}"));

        Lakehouse.Builder builder = Lakehouse.builder().manifest(LakeManifest.at(file));
        assertThat(folder.toFile().list()).containsExactly("lake.yaml");

        try (Lakehouse lake = builder.build()) {
            assertThat(lake.newTable("yard.crates")
                            .schema(Crate.class)
                            .create()
                            .iceberg()
                            .location())
                    .contains(folder.getFileName() + "/b/w/");
            assertThat(lake.iceberg().name()).isEqualTo("yard");
            assertThat(folder.resolve("a/c.db")).exists();
        }
    }

    @Test
    void theBuilderCanStillBeChanged() {
        Path file = write("lake.yaml", LOCAL);
        Lakehouse.fromManifest(file).close();

        try (Lakehouse lake =
                Lakehouse.builder().manifest(LakeManifest.at(file)).readOnly().build()) {
            assertThatThrownBy(() -> lake.createNamespace("yard")).hasMessageContaining("readOnly()");
        }
    }

    @Test
    void variablesComeFromTheEnvironmentByDefault() {
        Path file = write("lake.yaml", LOCAL.replace("sqlite}", "sqlite, catalogName: '${PATH}'}"));

        assertThat(Plan.of(LakeManifest.at(file)).catalogName()).isEqualTo(System.getenv("PATH"));
    }

    @Test
    void allMistakesAreReportedTogetherInOrder() {
        write("secrets.yml", secret("bucket", "{storage_type: gcs}"));
        String yaml = S3.replace("host:", "hots:")
                        .replace("database: yard", "port: many")
                        .replace("bucket: yard", "bucket: ${BUCKET}")
                + "  logLevel: [INFO]\n";

        assertThat(mistakes(yaml))
                .containsExactly(
                        "lake.yaml:8: 'ops:db' is a missing secret. Define one named 'db' in this file or in another YAML file of its folder, or give a SecretResolver.",
                        "lake.yaml:9: 'postgresql' lacks the key 'database'.",
                        "lake.yaml:10: 'hots' is an unknown key. Did you mean 'host'?",
                        "lake.yaml:11: 'port' must be a whole number from 1 to 65535.",
                        "lake.yaml:15: 'bucket' uses the variable BUCKET, which is not set.",
                        "lake.yaml:17: 'logLevel' must be a single value. Put quotes around text that has brackets or colons.",
                        "secrets.yml:6: The secret 'ops:bucket' is for gcs storage, and the manifest's storage is s3.");
    }

    @Test
    void aMissingModuleIsReportedWithTheOtherMistakes() {
        Path file = write("lake.yaml", S3 + DB);

        assertThatThrownBy(() -> Lakehouse.fromManifest(file))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(
                        "has 2 mistakes",
                        "lake.yaml:13: No storage of type 's3'",
                        "dev.lakehouse:storage-s3",
                        "lake.yaml:16: 'ops:bucket' is a missing");
    }

    @Test
    void aStoresOwnComplaintGetsALine() {
        Path file = write("lake.yaml", withStorage("type: hadoop, location: nowhere", ""));

        assertThatThrownBy(() -> Lakehouse.fromManifest(file))
                .hasMessageContaining("lake.yaml:9: The Hadoop location is not of the form");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {type: sqlite}|{type: sqlit}|6: 'type' has an unknown value. Did you mean 'sqlite'?
            {type: sqlite}|sqlite|6: 'metastore' must be a mapping
            {type: sqlite}|{}|6: 'metastore' lacks the key 'type'
            sqlite}|sqlite, secret: db}|6: 'secret' is only for 'type: iceberg-jdbc-catalog'
            sqlite}|sqlite, replicas: -1}|6: 'replicas' must be a whole number
            sqlite}|sqlite, resources: {limits: {memory: 1GB}}}|6: 'memory' must be a size such as
            sqlite}|sqlite, resources: {limits: {cpu: two}}}|6: 'cpu' must be a number of cores
            sqlite}|sqlite, zzzzzzzz: 1}|6: 'zzzzzzzz' is an unknown key. Use one of: type, postgresql,
            local}|s3}|7: 'storage' lacks the key 's3'
            local}|local, gcs: {bucket: b}}|7: 'gcs' is only for 'type: gcs'
            local}|local, location: x}|7: 'location' is of no use to local storage
            local}|ozone}|7: 'storage' lacks the key 'location'
            local}|s3, s3: {bucket: b, relativePath: a/../b}}|7: 'relativePath' must be a path without
            local}|s3, s3: {bucket: b, endpoint: ''}}|7: 'endpoint' is empty
            local}|s3, s3: {bucket: b, endpoint: 'https://ada:hunter2@host'}}|7: 'endpoint' must be an address
            local}|s3, s3: {bucket: b, format: DELTA}}|7: 'format' has an unknown value
            name: here|name:|1: 'name' has no value
            name: here|tags: [a]|1: The document lacks the key 'name'
            spec:|spek:|4: 'spek' is an unknown key. Did you mean 'spec'?
            type: lakehouse|type: lakehose|3: 'type' has an unknown value. Did you mean 'lakehouse'?
            """)
    void oneSlipIsOneMistake(String right, String wrong, String expected) {
        assertThat(mistake(LOCAL.replace(right, wrong))).startsWith("lake.yaml:" + expected);
    }

    @Test
    void noDamageToALineEndsInAnotherKindOfError() {
        String depot = DEPOT + "  secrets:\n    - id: bucket\n      purpose: r\n" + BUCKET;
        for (String yaml : List.of(S3 + DB + BUCKET, LOCAL, depot)) {
            for (String line : yaml.lines().toList()) {
                for (String value :
                        List.of("", "''", "x", "[]", "[[x]]", "{}", "{x: y}", "${UNSET}", "*x", "\"\\0\"")) {
                    // The value takes the place of everything that is indented below its key.
                    String below = "(\n" + line.replaceFirst("\\S.*", "") + " .*)*";
                    String damaged = yaml.replaceFirst(
                            "(?m)^" + Pattern.quote(line) + "$" + below,
                            Matcher.quoteReplacement(line.replaceFirst(":.*", ":") + " " + value));

                    assertThat(catchThrowable(() -> plan(damaged)))
                            .as(damaged)
                            .satisfiesAnyOf(
                                    error -> assertThat(error).isNull(),
                                    error -> assertThat(error)
                                            .isInstanceOf(InvalidInputException.class)
                                            .hasMessageContaining("lake.yaml:")
                                            .hasMessageNotContaining(PASSWORD));
                }
            }
        }
    }

    @Test
    void aFileHasExactlyOneLakehouse() {
        assertThat(mistake("")).contains("no document of type lakehouse or depot");
        assertThat(mistake(DB)).contains("no document of type lakehouse or depot");
        assertThat(mistake(LOCAL + "---\n" + DEPOT))
                .startsWith("lake.yaml:9: The document is a second lakehouse or depot");
    }

    @Test
    void postgresGetsItsSettingsEncoded() {
        String settings = """
                database: "0123 a/b?+"
                        port: 6432
                        schema: Sales
                        sslmode: VERIFY-FULL
                        options: -c search_path=a&b
                        sslrootcert: ca.pem""";

        Metastore.Postgres postgres = postgres(S3.replace("database: yard", settings) + DB + BUCKET);

        Properties driver = Driver.parseURL(postgres.jdbcUrl(), null);
        assertThat(driver)
                .contains(
                        entry("PGHOST", "db.example.com"),
                        entry("PGPORT", "6432"),
                        entry("PGDBNAME", "0123 a/b?+"),
                        entry("sslmode", "verify-full"),
                        entry("options", "-c search_path=a&b"),
                        entry("sslrootcert", folder.resolve("ca.pem").toString()));
        assertThat(postgres)
                .isEqualTo(
                        Metastore.postgres(postgres.jdbcUrl(), "ada", PASSWORD).schema("Sales"));
    }

    @Test
    void anIpv6HostGetsItsBrackets() {
        assertThat(postgres(S3.replace("db.example.com", "'::1'") + DB + BUCKET).jdbcUrl())
                .isEqualTo("jdbc:postgresql://[::1]:5432/yard");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sslmod: require|'sslmod' is an unknown key. Did you mean 'sslmode'?
            sslmode: required|'sslmode' has an unknown value. Did you mean 'require'?
            port: 70000|'port' must be a whole number from 1 to 65535.
            """)
    void driverSettingsAreChecked(String setting, String expected) {
        assertThat(mistake(S3.replace("database: yard", "database: yard\n        " + setting) + DB + BUCKET))
                .isEqualTo("lake.yaml:12: " + expected);
    }

    @Test
    void noDescriptionShowsASecret() {
        String yaml = S3.replace("database: yard", "database: yard\n        sslpassword: " + PASSWORD) + DB + BUCKET;

        assertThat(plan(yaml).toString()).contains("db.example.com").doesNotContain(PASSWORD);
        assertThat(YamlFile.read(write("lake.yaml", yaml)).toString()).doesNotContain(PASSWORD);
    }

    @Test
    void workersAndAutomaticMaintenanceAreRead() {
        assertThat(plan(LOCAL + "    sherpa: {replicas: 3}\n    maintenance: {enabled: true}\n")
                        .upkeep())
                .isEqualTo(new Upkeep(3, MaintenancePolicy.defaults(), null, null));
        assertThat(plan(LOCAL + "    maintenance: {enabled: False, keepLast: 2}\n")
                        .upkeep())
                .isEqualTo(Upkeep.UNSAID);
        assertThat(plan(LOCAL
                                + "    maintenance: {enabled: true, compact: false, expireAfter: 36h, keepLast: 2, removeOrphansEvery: never}\n")
                        .upkeep()
                        .policy())
                .isEqualTo(new MaintenancePolicy(false, Duration.ofHours(36), 2, null, null));
        assertThat(mistake(LOCAL + "    maintenance: {enabled: true, expireAfter: 7}\n"))
                .contains("'expireAfter' must be a time such as 7d");
    }
}
