package dev.lakehouse.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.spark.driver.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparkComputeTest {
    private final SparkCompute launched = SparkCompute.launch(Path.of("/opt/spark"));
    private final SparkCompute attached = SparkCompute.connect("sc://localhost/;token=hunter2");

    @ParameterizedTest
    @CsvSource(textBlock = """
            sc://spark.example, spark.example, 15002, false,
            sc://spark.example:443/;use_ssl=TRUE;, spark.example, 443, true,
            sc://spark.example/;token=a+b%3B==, spark.example, 15002, true, a+b;==
            sc://127.0.0.1.example/;token=t, 127.0.0.1.example, 15002, true, t
            sc://127.0.0.1:9/;token=t, 127.0.0.1, 9, false, t
            sc://[::1]:9/;token=t, [::1], 9, false, t
            """)
    void aConnectionStringGivesTheAddress(String text, String host, int port, boolean tls, String token) {
        assertThat(Drivers.of(SparkCompute.connect(text), Path.of("unused")).address())
                .isEqualTo(new Address(host, port, tls, token));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hunter2",
                "http://h/;token=hunter2",
                "sc://h;token=hunter2",
                "sc://u:hunter2@h",
                "sc://h:70000/;token=hunter2",
                "sc://h/;hunter2",
                "sc://h/;user_id=hunter2",
                "sc://h/;token=",
                "sc://h/;token=hunter2%",
                "sc://h/;token=hunter2%0A",
                "sc://h/;token=hunter2;token=b",
                "sc://h/;use_ssl=hunter2",
                "sc://h/;use_ssl=false;token=hunter2"
            })
    void aBadConnectionStringIsRefusedUnquoted(String text) {
        assertRefused(() -> SparkCompute.connect(text));
    }

    @Test
    void badValuesAreRefusedAtOnce() {
        Stream.<ThrowingCallable>of(
                        () -> launched.master("sc://h/;token=hunter2"),
                        () -> launched.master("spark://h"),
                        () -> launched.master("spark://h:70000"),
                        () -> launched.master("local[0]"),
                        () -> launched.jars(Path.of("absent.jar")),
                        () -> launched.driverMemory("2Gi"),
                        () -> launched.executorMemory("0g"),
                        () -> launched.executorCores(0),
                        () -> launched.executorCoreLimit("half"),
                        () -> launched.executorInstances(0),
                        () -> launched.logFile(Path.of(".")),
                        () -> launched.timeout(Duration.ZERO),
                        () -> launched.inProcessBelow(-1),
                        () -> launched.allowReading(" "),
                        () -> launched.allowReading("s3://id:hunter2@bucket/"),
                        () -> launched.catalogAt("http://h", 1),
                        () -> launched.catalogAt("h", -1),
                        () -> launched.catalogTls(Path.of("absent.p12"), "hunter2"))
                .forEach(SparkComputeTest::assertRefused);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            fs.s3a.secret.key, hunter2
            spark.password=hunter2, ''
            spark.master, yarn
            spark.submit.deployMode, cluster
            spark.connect.grpc.binding.address, 0.0.0.0
            spark.connect.authenticate.token, hunter2
            spark.executor.extraJavaOptions, -Xss4m -Djavax.net.ssl.trustStorePassword=hunter2
            spark.yarn.am.extraJavaOptions, -Dproxy=http://ada:hunter2@h
            spark.network.token, hunter2
            """)
    void aSettingThatWouldBeIgnoredOrExposedIsRefused(String key, String value) {
        assertRefused(() -> launched.config(key, value));
    }

    @Test
    void aRunningSparkCannotBeSized() {
        Stream.<ThrowingCallable>of(
                        () -> attached.master("yarn"),
                        attached::jars,
                        () -> attached.driverMemory("1g"),
                        () -> attached.executorInstances(1),
                        () -> attached.logFile(Path.of("log")))
                .forEach(call -> assertThatThrownBy(call)
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageContaining("already running"));
    }

    @Test
    void aSetterChangesOnlyItsCopy() {
        SparkCompute changed =
                attached.config("a", "b").allowReading("abfss://c@acct/in").catalogAt("h", 0);

        assertThat(changed.sessionConfig()).isEqualTo(Map.of("a", "b"));
        assertThat(changed.readableFolders()).containsExactly("abfss://c@acct/in");
        assertThat(attached.sessionConfig()).isEmpty();
        assertThat(attached.readableFolders()).isEmpty();
        assertThat(attached.timeout()).hasSeconds(15);
        assertThat(launched.timeout()).hasMinutes(2);
        assertThat(launched.config("spark.a", "b").sessionConfig()).isEmpty();
    }

    @Test
    void toStringShowsNoSecret(@TempDir Path folder) throws IOException {
        assertThat(attached.catalogTls(Files.createFile(folder.resolve("k.p12")), "hunter2"))
                .hasToString("Spark at sc://localhost:15002");
        assertThat(launched.config("spark.a", "hunter2")).hasToString("Spark in /opt/spark on local[*]");
    }

    private static void assertRefused(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOf(InvalidInputException.class)
                .hasNoCause()
                .hasMessageNotContaining("hunter2");
    }
}
