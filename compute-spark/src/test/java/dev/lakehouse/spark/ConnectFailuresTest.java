package dev.lakehouse.spark;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.PermissionDeniedException;
import dev.lakehouse.StorageException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ConnectFailuresTest {
    @TempDir
    Path folder;

    private Lakehouse open(SparkCompute compute) {
        return Lakehouse.builder()
                .local(folder.resolve("lake"))
                .compute(compute)
                .build();
    }

    @Test
    void aServerThatIsNotThereIsNamed() throws IOException {
        String address = "sc://127.0.0.1:" + StandaloneCluster.freePort();

        assertThatThrownBy(() -> open(SparkCompute.connect(address + "/;token=hush-hush")))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll(address, "could not be reached")
                .hasMessageNotContaining("hush");
    }

    @Test
    @Timeout(20)
    void aServerThatStaysSilentIsGivenUpAfterTheTimeout() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> open(SparkCompute.connect("sc://127.0.0.1:" + silent.getLocalPort())
                            .timeout(Duration.ofMillis(200))))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("did not answer within PT0.2S");
        }
    }

    @Test
    @Tag("interop")
    void aWrongTokenIsNamed() {
        String address = SharedSpark.compute().toString().replace("Spark at ", "");

        assertThatThrownBy(() -> open(SparkCompute.connect(address + "/;token=wrong")))
                .isInstanceOf(PermissionDeniedException.class)
                .hasMessageContaining("refused the token");
    }

    @Test
    @Tag("interop")
    void aServerWithoutIcebergIsToldWhatItLacks() throws Exception {
        int port = StandaloneCluster.freePort();
        Path home = Tools.find("spark").resolve("home");
        ProcessBuilder bare = new ProcessBuilder(
                        home.resolve("bin/spark-submit").toString(),
                        "--master",
                        "local[1]",
                        "--driver-java-options",
                        SharedSpark.QUICK_JVM,
                        "--conf",
                        "spark.ui.enabled=false",
                        "--conf",
                        "spark.connect.grpc.binding.address=127.0.0.1",
                        "--conf",
                        "spark.connect.grpc.binding.port=" + port,
                        "--class",
                        "org.apache.spark.sql.connect.service.SparkConnectServer",
                        "spark-internal")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        bare.environment().put("SPARK_HOME", home.toString());
        Process server = bare.start();
        try {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Files.readString(folder.resolve("log")).contains("Spark Connect server started"));

            assertThatThrownBy(() ->
                            open(SparkCompute.connect("sc://127.0.0.1:" + port).timeout(Duration.ofMinutes(1))))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("iceberg-spark-runtime-4.1_2.13");
        } finally {
            server.destroyForcibly().waitFor();
        }
    }
}
