package dev.lakehouse.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lakehouse.Storage;
import dev.lakehouse.core.Minio;
import dev.lakehouse.core.Postgres;
import dev.lakehouse.core.Programs;
import dev.lakehouse.core.Tools;
import dev.lakehouse.testing.MinioContainers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.MinIOContainer;

/** Runs the notebook's one jar in a real Jupyter kernel, and in JShell. */
@Tag("interop")
class TourTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Path NOTEBOOK_MODULE =
            Path.of("../lakehouse-notebook").toAbsolutePath().normalize();
    private static final String LOCAL = "Notebook.local(Files.createTempDirectory(\\\"tour\\\").toString())";

    /** Returns what the cells showed, by type of content. The executed notebook stays in target. */
    private static Map<String, String> run(String name, String opening, Path folder) throws IOException {
        String tour = Files.readString(Path.of("tour.ipynb"));
        assertThat(tour).contains(LOCAL);
        Path copy = Files.writeString(
                Path.of("target", name + ".ipynb").toAbsolutePath(),
                tour.replace(LOCAL, opening.replace("\"", "\\\""))
                        .replace("../lakehouse-notebook", NOTEBOOK_MODULE.toString()));

        Programs.run(
                folder,
                List.of(
                        Tools.find("jupyter").resolve("bin/jupyter-nbconvert").toString(),
                        "--to",
                        "notebook",
                        "--execute",
                        "--inplace",
                        copy.toString()));

        Map<String, String> shown = new HashMap<>();
        for (JsonNode cell : JSON.readTree(copy.toFile()).path("cells")) {
            for (JsonNode output : cell.path("outputs")) {
                output.path("text")
                        .forEach(line -> shown.merge(output.path("name").asText(), line.asText(), String::concat));
                output.path("data")
                        .properties()
                        .forEach(data -> data.getValue()
                                .forEach(line -> shown.merge(data.getKey(), line.asText(), String::concat)));
            }
        }
        return shown;
    }

    private static void check(Map<String, String> shown) {
        assertThat(shown).doesNotContainKeys("stdout", "stderr");
        assertThat(shown.get("text/plain")).containsOnlyOnce("append sales.orders  2,000,000 rows");
        assertThat(shown.get("text/plain")).contains("2000000 rows then, 2160000 now");
        assertThat(shown.get("text/html"))
                .containsSubsequence(
                        ">2,000,000<",
                        ">placed_at_month<",
                        "&lt;b&gt;dee",
                        ">500000<",
                        "<svg",
                        ">audit<",
                        "<svg",
                        "placed_at_month=2026-01",
                        "compact()",
                        ">succeeded<")
                .doesNotContain("<b>");
    }

    @Test
    void runsOnALocalFolder(@TempDir Path folder) throws IOException {
        check(run("tour-local", "Notebook.local(\"" + folder.resolve("lake") + "\")", folder));
    }

    @Test
    void runsOnS3WithPostgres(@TempDir Path folder) throws IOException {
        String endpoint = "http://127.0.0.1:" + Minio.start("minioadmin", "minioadmin", Map.of());
        Storage bucket = MinioContainers.storage(
                new MinIOContainer("minio/minio:latest") {
                    @Override
                    public String getS3URL() {
                        return endpoint;
                    }
                }.withUserName("minioadmin").withPassword("minioadmin"));

        check(run("tour-s3", """
                Notebook.builder().metastore(Metastore.postgres("%s", null, null)).storage(Storage.of("s3", "%s", Map.of("s3.endpoint", "%s", \
                "client.region", "us-east-1", "s3.access-key-id", "minioadmin", "s3.secret-access-key", "minioadmin"))).build()""".formatted(Postgres.newSchema(), bucket.location(), endpoint), folder));
    }

    @Test
    void jshellStartsWithTheImportsAndDescribesValues(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("session.jsh"), """
                var lake = Notebook.local("%s");
                record Item(long id, LocalDate day) {}
                var items = lake.newTable("a.items").schema(Item.class).create();
                items.append(List.of(new Item(7, LocalDate.EPOCH)));
                System.out.println(items.scan().where(col("id").gt(1)) + ": " + items.scan().list());
                System.out.println(lake.sql("select id + 1 from a.items").list(Long.class));
                /exit
                """.formatted(folder.resolve("lake")));

        assertThat(Programs.run(
                        folder,
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "jshell")
                                        .toString(),
                                "--class-path",
                                NOTEBOOK_MODULE
                                        .resolve("target/lakehouse-notebook.jar")
                                        .toString(),
                                "--startup",
                                "DEFAULT",
                                "--startup",
                                NOTEBOOK_MODULE.resolve("lakehouse.jsh").toString(),
                                script.toString())))
                .containsExactly("Scan of a.items where id > 1: [{id=7, day=1970-01-01}]", "[8]");
    }
}
