package dev.lakehouse.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.CancelledException;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.spark.driver.Address;
import dev.lakehouse.spark.driver.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.AbstractThrowableAssert;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchFailureTest {
    /** Its child bears the working folder's name, by which a leftover is found. */
    private static final String HANGS =
            "(exec -a \"$PWD\" bash -c 'touch \"$SPARK_HOME/started\"; sleep 60; :') & wait";

    private final ConditionFactory soon = await().pollInterval(Duration.ofMillis(5));

    @TempDir
    Path folder;

    private FakeSpark spark;
    private Path spill;

    @BeforeEach
    void install() {
        spark = new FakeSpark(folder);
        spill = folder.resolve("spill");
    }

    @AfterEach
    void nothingIsLeft() throws IOException {
        assertThat(Drivers.folders(spill)).isEmpty();
        soon.until(() -> Drivers.processes(spill).isEmpty());
    }

    private AbstractThrowableAssert<?, ?> failure(SparkCompute compute) {
        return assertThatThrownBy(Drivers.of(compute, spill)::address).isInstanceOf(LakehouseException.class);
    }

    @Test
    void aFolderWithoutSparkIsNamed() {
        failure(SparkCompute.launch(folder)).hasMessageContaining(folder + " is not a Spark installation");
    }

    @Test
    void theRuntimeMayComeFromAnySetting() throws IOException {
        SparkCompute compute = spark.running("exit 3");
        Path jar = Files.move(spark.runtime(), folder.resolve("elsewhere.jar"));

        failure(compute).hasMessageContaining("iceberg-spark-runtime-4.1_2.13");
        failure(compute.config("spark.jars", jar.toUri().toString())).hasMessageContaining("code 3");
        failure(compute.config("spark.driver.extraClassPath", folder + "/*")).hasMessageContaining("code 3");
        failure(compute.config("spark.jars.packages", "a:b:1")).hasMessageContaining("code 3");
    }

    @Test
    void anErrorQuotesThisRunsTroubleWithoutSecrets() throws IOException {
        SparkCompute compute = spark.running(
                        "echo INFO chatter; echo ERROR hunter2 swordfish $SPARK_CONNECT_AUTHENTICATE_TOKEN; exit 1")
                .logFile(Files.writeString(folder.resolve("log"), "ERROR of an earlier run\n"))
                .config("spark.hadoop.fs.s3a.secret.key", "hunter2")
                .config("spark.driver.extraJavaOptions", "-Dmy.password='swordfish'");

        failure(compute).hasMessageEndingWith("Its log says:\n  ERROR *** *** ***");
    }

    @Test
    void aMasterThatIsDownIsNamed() throws IOException {
        String url = "spark://127.0.0.1:" + StandaloneCluster.freePort();

        failure(spark.running(HANGS).master(url)).hasMessageContaining(url + " cannot be reached");
    }

    @Test
    void aStartEndsAtTheTimeout() throws IOException {
        failure(spark.running(HANGS).timeout(Duration.ofMillis(300)))
                .hasMessageContaining("not ready within 0.3 seconds");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void closingOrAnInterruptCancelsAStart(boolean closing) throws IOException {
        Driver driver = Drivers.of(spark.running(HANGS), spill);
        FutureTask<Address> start = new FutureTask<>(driver::address);
        Thread thread = new Thread(start);
        thread.start();
        soon.until(() -> Files.exists(folder.resolve("started")));

        if (closing) {
            driver.close();
            assertThatThrownBy(driver::address).isInstanceOf(CancelledException.class);
        } else {
            thread.interrupt();
        }

        assertThatThrownBy(start::get).hasCauseInstanceOf(CancelledException.class);
    }
}
