package dev.lakehouse.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.ClusterSize;
import dev.lakehouse.ClusterSize.Jvm;
import dev.lakehouse.spark.driver.Driver;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code spark-submit} is given. */
class LaunchSettingsTest {
    private static final ClusterSize MANIFEST =
            new ClusterSize(new Jvm(1, "1024", "100m", "200m"), new Jvm(2, "2GB", "500m", "1200m"), 3);

    @TempDir
    Path folder;

    private FakeSpark spark;
    private SparkCompute compute;

    @BeforeEach
    void install() throws IOException {
        spark = new FakeSpark(folder);
        compute = spark.running("cp \"$2\" \"$SPARK_HOME/given\"; ls -ld . \"$2\" jvm.options >\"$SPARK_HOME/modes\"");
    }

    private Properties settings(SparkCompute of, ClusterSize manifest) throws IOException {
        try (Driver driver = Drivers.of(of, folder.resolve("spill"), manifest)) {
            assertThatThrownBy(driver::address).hasMessageContaining("exited with code 0");
        }
        Properties given = new Properties();
        given.load(new StringReader(Files.readString(folder.resolve("given"))));
        return given;
    }

    @Test
    void aLocalDriverStaysPrivateWhateverTheInstallationSays() throws IOException {
        spark.setDefaults("""
                spark.sql.extensions com.example.Mine
                spark.driver.extraClassPath /opt/mine.jar
                spark.sql.shuffle.partitions 7
                spark.driver.bindAddress 0.0.0.0
                spark.submit.deployMode cluster
                spark.connect.authenticate.token known
                """);

        assertThat(settings(compute.jars(folder.resolve("jars")), ClusterSize.UNSET))
                .containsEntry("spark.master", "local[*]")
                .containsEntry(
                        "spark.sql.extensions",
                        "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,com.example.Mine")
                .containsEntry("spark.driver.extraClassPath", spark.runtime() + ":/opt/mine.jar")
                .containsEntry("spark.sql.shuffle.partitions", "7")
                .containsEntry("spark.driver.bindAddress", "127.0.0.1")
                .containsEntry("spark.submit.deployMode", "client")
                .containsEntry("spark.sql.catalogImplementation", "in-memory")
                .doesNotContainKeys("spark.connect.authenticate.token", "spark.jars");
        assertThat(Files.readAllLines(folder.resolve("modes")))
                .hasSize(3)
                .allMatch(line -> line.startsWith("------", 4));
    }

    @Test
    void kubernetesGetsTheManifestsSizesUnlessTheCodeSetsThem() throws IOException {
        spark.setDefaults("spark.driver.memory 9g");
        SparkCompute kubernetes = compute.master("k8s://https://127.0.0.1:6443")
                .executorCoreLimit("3")
                .config("spark.executor.cores", "4");

        assertThat(settings(kubernetes, MANIFEST))
                .containsEntry("spark.driver.memory", "1024m")
                .containsEntry("spark.kubernetes.driver.request.cores", "100m")
                .containsEntry("spark.kubernetes.driver.limit.cores", "200m")
                .containsEntry("spark.executor.memory", "2g")
                .containsEntry("spark.executor.cores", "4")
                .containsEntry("spark.executor.instances", "3")
                .containsEntry("spark.kubernetes.executor.request.cores", "500m")
                .containsEntry("spark.kubernetes.executor.limit.cores", "3")
                .doesNotContainKeys("spark.cores.max", "spark.driver.host");
    }

    @Test
    void yarnsExecutorsAreSentTheJars() throws IOException {
        assertThat(settings(compute.master("yarn").jars(spark.runtime()).executorInstances(5), MANIFEST))
                .containsEntry("spark.master", "yarn")
                .containsEntry("spark.jars", "file://" + spark.runtime())
                .containsEntry("spark.executor.instances", "5")
                .containsEntry("spark.connect.grpc.binding.address", "127.0.0.1");
    }

    @Test
    void instancesLimitAStandaloneClustersCores() throws IOException {
        spark.setDefaults("spark.cores.max 100");
        try (ServerSocket master = new ServerSocket(0, 9, InetAddress.getLoopbackAddress())) {
            SparkCompute standalone = compute.master("spark://127.0.0.1:" + master.getLocalPort());

            assertThat(settings(standalone, MANIFEST)).containsEntry("spark.cores.max", "6");
            assertThat(settings(standalone.executorInstances(4), ClusterSize.UNSET))
                    .containsEntry("spark.cores.max", "4")
                    .containsEntry("spark.executor.cores", "1");
            assertThat(settings(standalone.config("spark.cores.max", "2"), MANIFEST))
                    .containsEntry("spark.cores.max", "2");
        }
    }
}
