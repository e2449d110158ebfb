package dev.lakehouse.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** SLF4J reads its level once in a JVM, so each command here has a process of its own. */
@Timeout(120)
class LoggingTest {
    private static final String TOKEN = "the-token-of-this-test";

    private final List<Process> children = new ArrayList<>();

    @TempDir
    Path folder;

    record Item(long id) {}

    @AfterEach
    void stop() throws InterruptedException {
        for (Process child : children) {
            child.destroyForcibly().waitFor();
        }
    }

    @Test
    void aServerLogsWhyARequestFailed() throws IOException {
        withTable((lake, table) -> table.append(List.of(new Item(1))));
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(found -> found.toString().endsWith(".metadata.json"))
                    .toList()) {
                Files.writeString(file, "spoilt");
            }
        }
        start("serve", "--port", "0");
        String address = awaitText("out", "Serving at").strip().replaceFirst("(?s).* ", "");

        HttpURLConnection request = (HttpURLConnection)
                URI.create(address + "/v1/namespaces/a/tables/t").toURL().openConnection();
        request.setRequestProperty("Authorization", "Bearer " + TOKEN);

        assertThat(request.getResponseCode()).isEqualTo(500);
        assertThat(awaitText("err", "A request has failed")).contains("WARN");
    }

    @Test
    void aWorkerLogsWhyAJobFailed() throws IOException {
        withTable((lake, table) -> {
            table.maintenance().compact().submit();
            lake.dropTable("a.t");
        });
        start("worker");

        assertThat(awaitText("err", "Job 1, compact on a.t, has failed")).contains("WARN");
    }

    private void withTable(BiConsumer<Lakehouse, LakeTable> work) {
        try (Lakehouse lake =
                Lakehouse.builder().local(folder.resolve("lake")).workers(0).build()) {
            work.accept(lake, lake.newTable("a.t").schema(Item.class).createIfAbsent());
        }
    }

    private void start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "--lake",
                folder.resolve("lake").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment().put(ServeCommand.ADMIN_TOKEN, TOKEN);
        children.add(builder.start());
    }

    private String awaitText(String stream, String text) throws IOException {
        Path file = folder.resolve(stream);
        await().atMost(Duration.ofSeconds(45))
                .untilAsserted(
                        () -> assertThat(Files.readString(file)).contains(text).endsWith("\n"));
        return Files.readString(file);
    }
}
