package dev.lakehouse.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.ClusterSize;
import dev.lakehouse.Metastore;
import dev.lakehouse.core.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads the DataOS manifests in the folder {@code manifests} beside the corpus. */
@EnabledIfSystemProperty(named = Corpus.PROPERTY, matches = ".+")
class ManifestCorpusTest extends ManifestFixture {
    private static Path sample(String name) {
        return Path.of(System.getProperty(Corpus.PROPERTY), "..", "manifests", name);
    }

    @BeforeEach
    void setVariables() {
        variables.putAll(Map.of("PG_PORT", "5555", "PG_USER", "ada", "PG_PASSWORD", PASSWORD));
    }

    @Test
    void s3() {
        variables.putAll(Map.of("S3_ENDPOINT", "http://127.0.0.1:9", "S3_ACCESS_KEY", "id", "S3_SECRET_KEY", "key"));
        ClusterSize.Jvm each = new ClusterSize.Jvm(1, "1g", "500m", "1200m");

        assertThat(plan(sample("s3.yaml")))
                .isEqualTo(new Plan(
                        Metastore.postgres("jdbc:postgresql://127.0.0.1:5555/retail", "ada", PASSWORD)
                                .schema("public"),
                        new Asked(
                                "s3",
                                "s3a://retail-lake/warehouse",
                                Map.of(
                                        "client.region",
                                        "us-east-1",
                                        "s3.endpoint",
                                        "http://127.0.0.1:9",
                                        "s3.access-key-id",
                                        "id",
                                        "s3.secret-access-key",
                                        "key",
                                        "http-client.apache.max-connections",
                                        "200")),
                        null,
                        false,
                        new Upkeep(1, null, "etl", new ClusterSize(each, each, 2))));
    }

    @Test
    void gcs() {
        variables.putAll(Map.of(
                "GCS_ENDPOINT",
                "http://127.0.0.1:9",
                "GCS_KEY_FILE",
                write("key.json", "{}").toString()));

        assertThat(plan(sample("gcs.yaml")))
                .isEqualTo(new Plan(
                        Metastore.postgres("jdbc:postgresql://127.0.0.1:5555/clicks", "ada", PASSWORD)
                                .schema("lake"),
                        new Asked(
                                "gcs",
                                "gs://clicks-lake/warehouse",
                                Map.of("gcs.service.host", "http://127.0.0.1:9", "gcs.service-account-key", "{}")),
                        null,
                        false,
                        Upkeep.UNSAID));
    }

    @Test
    void depot() {
        variables.putAll(Map.of(
                "CATALOG_PORT",
                "8",
                "CATALOG_TOKEN",
                "t",
                "AZURE_ENDPOINT",
                "http://127.0.0.1:9/acct",
                "AZURE_KEY",
                "key"));

        assertThat(plan(sample("abfss-depot.yaml")))
                .isEqualTo(new Plan(
                        Metastore.rest("http://127.0.0.1:8/retail").token("t"),
                        new Asked(
                                "abfss",
                                "abfss://lake@acct.dfs.core.windows.net/warehouse",
                                Map.of(
                                        "adls.endpoint",
                                        "http://127.0.0.1:9/acct",
                                        "adls.auth.shared-key.account.name",
                                        "acct",
                                        "adls.auth.shared-key.account.key",
                                        "key")),
                        null,
                        false,
                        Upkeep.UNSAID));
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3.yaml", "gcs.yaml", "abfss-depot.yaml"})
    void eachSatisfiesTheSchema(String name) throws IOException {
        assertThat(ManifestSchemaTest.objections(Files.readString(sample(name))))
                .isEmpty();
    }
}
