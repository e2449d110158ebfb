package dev.lakehouse.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehouse.Compute;
import dev.lakehouse.Job;
import dev.lakehouse.JobTiming;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.MaintenanceResult.Compacted;
import dev.lakehouse.Metastore;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.Minio;
import dev.lakehouse.core.Postgres;
import dev.lakehouse.core.Tools;
import dev.lakehouse.s3.S3Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A master and two workers, each in a process of its own, on MinIO and PostgreSQL. */
@Tag("interop")
class ClusterTest {
    private static final String KEY = "lake-key";
    private static final String SECRET = "lake-secret-0a1b2c";
    private static final int FILES = 8;
    private static final long ROWS = 400_000;
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    @TempDir
    Path folder;

    private StandaloneCluster cluster;
    private Lakehouse lake;
    private LakeTable events;
    private int ui;

    record Event(long id, String payload) {}

    @BeforeEach
    void start() throws IOException {
        String endpoint = "http://127.0.0.1:" + Minio.start(KEY, SECRET, Map.of());
        try (S3Client s3 = S3Client.builder()
                .endpointOverride(URI.create(endpoint))
                .region(Region.US_EAST_1)
                .forcePathStyle(true)
                .credentialsProvider(() -> AwsBasicCredentials.create(KEY, SECRET))
                .build()) {
            s3.createBucket(request -> request.bucket("lake"));
        }
        cluster = new StandaloneCluster(folder.resolve("cluster"));
        ui = StandaloneCluster.freePort();
        lake = Lakehouse.builder()
                .metastore(Metastore.postgres(Postgres.newSchema(), null, null))
                .storage(S3Storage.at("s3://lake/warehouse")
                        .endpoint(endpoint)
                        .region("us-east-1")
                        .keys(KEY, SECRET))
                .compute(SharedSpark.launch()
                        .master(cluster.url())
                        .jars(Tools.find("spark-s3"))
                        .executorInstances(2)
                        .executorMemory("700m")
                        .config("spark.driver.host", "127.0.0.1")
                        .config("spark.ui.port", String.valueOf(ui))
                        .config("spark.eventLog.enabled", "true")
                        .config("spark.eventLog.compress", "false")
                        .config(
                                "spark.eventLog.dir",
                                Files.createDirectories(folder.resolve("events"))
                                        .toString())
                        .logFile(folder.resolve("driver.log"))
                        .local(Compute.embedded().spillFolder(folder.resolve("spill"))))
                .jobTiming(JobTiming.defaults().retryPause(Duration.ofMillis(200)))
                .build();
        events = lake.newTable("logs.events").schema(Event.class).create();
        for (long file = 0; file < FILES; file++) {
            events.append(LongStream.range(file * ROWS / FILES, (file + 1) * ROWS / FILES)
                    .mapToObj(id -> new Event(id, "payload " + id * 7919 % 100_003)));
        }
    }

    @AfterEach
    void stop() {
        try (StandaloneCluster running = cluster) {
            Optional.ofNullable(lake).ifPresent(Lakehouse::close);
            assertThat(Drivers.processes(folder.resolve("spill"))).isEmpty();
            await("the executors end with their driver")
                    .atMost(Duration.ofSeconds(30))
                    .until(() -> running.executors().isEmpty());
        }
    }

    private String page(String path) {
        try (InputStream in =
                URI.create("http://127.0.0.1:" + ui + path).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String application() {
        return JsonUtil.parse(
                page("/api/v1/applications"), all -> all.get(0).get("id").asText());
    }

    private JsonNode api(String path) {
        return JsonUtil.parse(page("/api/v1/applications/" + application() + path), tree -> tree);
    }

    private Job<Compacted> compactUntilBothExecutorsWork() {
        Job<Compacted> job = events.maintenance()
                .compact()
                .sortBy("payload")
                .targetFileSize(200_000)
                .submit();
        await("tasks on both executors")
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .failFast(() -> job.status().state().hasEnded())
                .until(() -> api("/executors").findValues("activeTasks").stream()
                                .filter(tasks -> tasks.asInt() > 0)
                                .count()
                        == 2);
        return job;
    }

    private void assertWhole() {
        assertThat(events.snapshots())
                .anyMatch(snapshot ->
                        SharedSpark.made(snapshot) && snapshot.operation().equals("replace"));
        assertThat(events.scan().select("id").list(Long.class).stream()
                        .sorted()
                        .toList()
                        .equals(LongStream.range(1, ROWS).boxed().toList()))
                .as("each row is there once")
                .isTrue();
        assertThat(events.maintenance().verify().run().problems()).isEmpty();
    }

    /** It is one test, because a cluster takes long to start and to warm up. */
    @Test
    void sqlAndQueuedCompactionsOutliveAnExecutorAndADriver() throws IOException, InterruptedException {
        lake.sql("create table logs.summary as select count(*) as n, sum(id) as total from logs.events");
        assertThat(lake.table("logs.summary").scan().list().get(0).get("total")).isEqualTo(ROWS * (ROWS - 1) / 2);
        assertThat(lake.sql("delete from logs.events where id = ?", 0)
                        .list()
                        .get(0)
                        .get("deleted_rows"))
                .isEqualTo(1L);

        Job<Compacted> first = compactUntilBothExecutorsWork();
        cluster.executors().get(0).destroyForcibly();
        assertThat(first.await(PATIENCE).orElseThrow().filesRemoved()).isEqualTo(FILES);
        assertThat(first.status().attempts()).isEqualTo(1);
        assertThat(api("/stages").findValues("numFailedTasks"))
                .as("the kill hit a task")
                .anyMatch(failed -> failed.asInt() > 0);
        assertWhole();
        assertNoSecretShows();

        int snapshots = events.snapshots().size();
        Job<Compacted> second = compactUntilBothExecutorsWork();
        Drivers.processes(folder.resolve("spill")).stream()
                .filter(process -> Drivers.commandLine(process).contains("SparkSubmit"))
                .forEach(ProcessHandle::destroyForcibly);
        assertThat(second.await(PATIENCE).orElseThrow().commits()).isEqualTo(1);
        assertThat(second.status().attempts()).isGreaterThan(1);
        assertThat(events.snapshots()).hasSize(snapshots + 1);
        assertWhole();

        assertThat(events.maintenance()
                        .expireSnapshots()
                        .olderThan(Duration.ZERO)
                        .run()
                        .snapshots())
                .isEqualTo(snapshots);
        events.maintenance()
                .removeOrphans()
                .olderThan(Duration.ZERO)
                .allowRecent()
                .run();
        assertWhole();

        cluster.remove(application());
        await().atMost(PATIENCE).until(() -> cluster.executors().isEmpty());
        assertThatThrownBy(() -> lake.sql("select sum(id) from logs.events").list())
                .isInstanceOf(StorageException.class);
        assertThat(lake.sql("select count(*) from logs.events").list(Long.class))
                .containsExactly(ROWS - 1);
    }

    /** The tokens of the driver and of the catalog are random, and are known by their form. */
    private void assertNoSecretShows() throws IOException {
        Map<String, String> shown = new HashMap<>();
        ProcessHandle.current()
                .descendants()
                .forEach(process -> shown.put("process " + process.pid(), Drivers.commandLine(process)));
        Stream.of("/environment", "/jobs", "/stages", "/sql?length=1000")
                .forEach(path -> shown.put(path, api(path).toString()));
        Stream.concat(
                        Stream.of("/environment/", "/connect/"),
                        api("/sql?length=1000").findValues("id").stream().map(id -> "/SQL/execution/?id=" + id))
                .forEach(path -> shown.put(path, page(path)));
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path log : files.filter(file -> Files.isRegularFile(file)
                            && file.getFileName().toString().matches(".*\\.log|std(err|out)|events_.*"))
                    .toList()) {
                shown.put(log.toString(), Files.readString(log, ISO_8859_1));
            }
        }

        assertThat(shown.keySet()).anyMatch(name -> name.contains("events_")).anyMatch(name -> name.endsWith("stderr"));
        assertThat(String.join("", shown.values())).contains("lakehouse_by_token.uri");
        Pattern secret = Pattern.compile(SECRET + "|Bearer \\w|\\b\\p{XDigit}{64}\\b");
        assertThat(shown.entrySet().stream()
                        .flatMap(text -> secret.matcher(text.getValue())
                                .results()
                                .limit(3)
                                .map(found -> text.getKey() + ": "
                                        + text.getValue().substring(Math.max(0, found.start() - 200), found.end()))))
                .isEmpty();
    }
}
