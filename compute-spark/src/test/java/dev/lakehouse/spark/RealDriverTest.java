package dev.lakehouse.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.LakehouseException;
import dev.lakehouse.core.Tools;
import dev.lakehouse.spark.driver.Address;
import dev.lakehouse.spark.driver.Driver;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.SparkConnectServiceGrpc;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class RealDriverTest {
    private static final String SECRET = "hunter2-Zq";
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String QUICK = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    @TempDir
    Path folder;

    private Path spill;

    private static SparkCompute bare() {
        return SparkCompute.launch(Tools.find("spark").resolve("home"))
                .config("spark.driver.defaultJavaOptions", QUICK);
    }

    private static SparkCompute spark() {
        return bare().jars(Tools.find("spark").resolve("iceberg-jars"));
    }

    @BeforeEach
    void chooseSpillFolder() {
        spill = folder.resolve("spill folder");
    }

    @AfterEach
    void nothingIsLeft() {
        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(Drivers.processes(spill)).isEmpty();
            assertThat(Drivers.folders(spill)).isEmpty();
        });
    }

    @Test
    void aLocalDriverIsPrivateAndComesBackAfterAKill() throws IOException {
        SparkCompute compute = spark().driverMemory("600MB")
                .config("spark.driver.extraJavaOptions", "-Dmy.password=\"a \\\\ #" + SECRET + "\"");
        try (Driver driver = Drivers.of(compute, spill)) {
            Address first = driver.address();
            ProcessHandle process = driverProcess();

            assertThat(driver.address()).isEqualTo(first);
            assertThat(Drivers.commandLine(process)).contains("-Xmx600m").doesNotContain(SECRET, first.token());
            assertThat(listeningAddresses(process))
                    .hasSizeGreaterThan(3)
                    .allMatch(address -> address.endsWith("0100007F"));
            assertThatThrownBy(() -> sql(new Address(first.host(), first.port(), false, "wrong"), "select 1"))
                    .hasMessageContaining("UNAUTHENTICATED");
            sql(
                    first,
                    "select assert_true(hex(reflect('java.lang.System', 'getProperty', 'my.password')) like '61205C2023%')");

            process.destroyForcibly();
            await().until(() -> !process.isAlive());
            await().atMost(PATIENCE).until(() -> !driver.address().equals(first));

            assertThat(driver.address().token()).isNotEqualTo(first.token());
            assertThat(Drivers.folders(spill)).hasSize(1);
        }
    }

    @Test
    void aClusterGivesOnlyTheExecutorsAskedForAndTheyGetIcebergButNoSecret() throws IOException {
        try (StandaloneCluster cluster = new StandaloneCluster(folder.resolve("cluster"))) {
            SparkCompute compute = spark().master(cluster.url())
                    .executorInstances(1)
                    .executorMemory("512m")
                    .logFile(cluster.folder().resolve("driver.log"))
                    .config("spark.hadoop.fs.s3a.secret.key", SECRET)
                    .config("spark.sql.catalog.c", "org.apache.iceberg.spark.SparkCatalog")
                    .config("spark.sql.catalog.c.type", "hadoop")
                    .config(
                            "spark.sql.catalog.c.warehouse",
                            folder.resolve("tables").toString());
            String token;
            try (Driver driver = Drivers.of(compute, spill)) {
                token = driver.address().token();
                sql(driver.address(), "create table c.db.t using iceberg as select * from range(10)");
                sql(driver.address(), "alter table c.db.t create tag only_the_extensions_parse_this");

                assertThat(cluster.executors()).hasSize(1);
                for (String part : List.of("cmdline", "environ")) {
                    assertThat(Path.of("/proc/" + cluster.executors().get(0).pid(), part))
                            .content()
                            .doesNotContain(token, SECRET);
                }
            }
            await().atMost(PATIENCE).until(() -> cluster.executors().isEmpty());
            try (Stream<Path> files = Files.walk(cluster.folder())) {
                assertThat(files.filter(file -> file.toString().matches(".*(\\.log|stderr|stdout)")))
                        .hasSize(6)
                        .allSatisfy(log -> assertThat(log).content().doesNotContain(token, SECRET));
            }
        }
    }

    @Test
    void theDriverEndsWhenItsParentIsKilled() throws IOException {
        Process parent = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Parent.class.getName(),
                        spill.toString())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(parent.inputReader().lines().anyMatch("ready"::equals)).isTrue();
            assertThat(Drivers.processes(spill)).isNotEmpty();
        } finally {
            parent.destroyForcibly();
        }
    }

    static final class Parent {
        private Parent() {}

        public static void main(String[] arguments) throws IOException {
            Drivers.of(spark(), Path.of(arguments[0])).address();
            System.out.println("ready");
            System.in.readAllBytes();
        }
    }

    @Test
    void aDriverThatExitsIsReportedInSparksWords() {
        assertFails(spark().driverMemory("200m"), "exited with code 1", "INVALID_DRIVER_MEMORY");
    }

    @Test
    void aMissingRuntimeIsFoundBeforeStarting() {
        assertFails(bare(), "has no Iceberg runtime", "iceberg-spark-runtime-4.1_2.13");
    }

    @Test
    void aRuntimeThatOnlySparkCanMissIsFoundAfterStarting() {
        assertFails(
                bare().config("spark.jars", Tools.find("spark") + "/iceberg-jars/sqlite*.jar"),
                "iceberg-spark-runtime-4.1_2.13",
                "ClassNotFoundException");
    }

    private void assertFails(SparkCompute compute, String... words) {
        try (Driver driver = Drivers.of(compute, spill)) {
            assertThatThrownBy(driver::address)
                    .isInstanceOf(LakehouseException.class)
                    .hasMessageContainingAll(words);
            nothingIsLeft();
        }
    }

    private ProcessHandle driverProcess() {
        return ProcessHandle.current()
                .children()
                .filter(Drivers.processes(spill)::contains)
                .findAny()
                .orElseThrow();
    }

    /** Returns them in Linux's hexadecimal, in which 127.0.0.1 is 0100007F. */
    private static List<String> listeningAddresses(ProcessHandle process) throws IOException {
        Path proc = Path.of("/proc/" + process.pid());
        StringBuilder sockets = new StringBuilder();
        for (Path descriptor : Drivers.folders(proc.resolve("fd"))) {
            try {
                sockets.append(Files.readSymbolicLink(descriptor));
            } catch (IOException closedMeanwhile) {
                // A listening socket stays open.
            }
        }
        Path six = proc.resolve("net/tcp6");
        return (Files.readString(proc.resolve("net/tcp")) + (Files.exists(six) ? Files.readString(six) : ""))
                .lines()
                .map(line -> line.strip().split("\\s+"))
                .filter(row -> row[3].equals("0A") && sockets.indexOf("socket:[" + row[9] + "]") >= 0)
                .map(row -> row[1].substring(0, row[1].indexOf(':')))
                .toList();
    }

    private static void sql(Address address, String text) {
        ExecutePlanRequest.Builder request =
                ExecutePlanRequest.newBuilder().setSessionId(UUID.randomUUID().toString());
        request.getPlanBuilder().getRootBuilder().getSqlBuilder().setQuery(text);
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + address.token());
        ManagedChannel channel = Grpc.newChannelBuilderForAddress(
                        address.host(), address.port(), InsecureChannelCredentials.create())
                .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
                .build();
        try {
            SparkConnectServiceGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(PATIENCE)
                    .executePlan(request.build())
                    .forEachRemaining(response -> {});
        } finally {
            channel.shutdownNow();
        }
    }
}
