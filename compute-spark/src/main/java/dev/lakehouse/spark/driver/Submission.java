package dev.lakehouse.spark.driver;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prepares the call of {@code spark-submit}. Settings go by private files, and the token by the environment. */
final class Submission {
    /**
     * Becomes the driver, and leaves a child that reads the pipe from this JVM. The pipe ends when this JVM does, however it does, and the
     * child then stops the driver and deletes its folder. If the driver ends first, the JDK closes the pipe and the child just exits.
     */
    private static final String LIFELINE = """
            folder=$1; shift
            exec 3<&0 </dev/null
            {
              trap '' INT HUP TERM
              read -r _ <&3
              kill $$ || exit
              for _ in {1..50}; do kill -0 $$ || break; sleep 0.2; done
              kill -0 $$ && kill -9 $$ && sleep 1
              rm -rf -- "$folder"
            } >/dev/null 2>&1 &
            exec "$@" 3<&-
            """;

    private Submission() {}

    static ProcessBuilder prepare(Launch launch, Map<String, String> settings, WorkFolder folder, Address address)
            throws IOException {
        Properties properties = new Properties();
        properties.putAll(settings);
        properties.put(DriverSettings.PORT, String.valueOf(address.port()));
        JvmOptions.OF_DRIVER.forEach(properties::remove);
        properties.put("spark.driver.extraJavaOptions", argumentFiles(settings, folder));
        StringWriter text = new StringWriter();
        properties.store(text, null);

        ProcessBuilder builder = new ProcessBuilder(
                        "bash",
                        folder.write("lifeline.sh", LIFELINE).toString(),
                        folder.path().toString(),
                        launch.home().resolve("bin/spark-submit").toString(),
                        "--properties-file",
                        folder.write("spark.properties", text.toString()).toString(),
                        "--class",
                        "org.apache.spark.sql.connect.service.SparkConnectServer",
                        "spark-internal")
                .directory(folder.path().toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeAll(List.of("SPARK_REMOTE", "SPARK_CONNECT_MODE"));
        environment.computeIfPresent(
                "SPARK_CONF_DIR",
                (name, path) ->
                        path.isEmpty() ? null : Path.of(path).toAbsolutePath().toString());
        environment.put("SPARK_HOME", launch.home().toString());
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("SPARK_CONNECT_AUTHENTICATE_TOKEN", address.token());
        if (launch.master().isOnLoopback() && Hosts.LOOPBACK.equals(settings.get("spark.driver.bindAddress"))) {
            // The UI goes by this alone.
            environment.put("SPARK_LOCAL_IP", Hosts.LOOPBACK);
        }
        return builder;
    }

    /** Moves the driver's JVM options into a file. The user's own argument files stay outside it, since they cannot be nested. */
    private static String argumentFiles(Map<String, String> settings, WorkFolder folder) throws IOException {
        Path temporary = Files.createDirectory(folder.path().resolve("tmp"));
        Map<Boolean, String> linesByIsFile = Stream.concat(
                        Stream.of("-Djava.io.tmpdir=" + temporary),
                        JvmOptions.OF_DRIVER.stream().flatMap(key -> JvmOptions.split(settings.getOrDefault(key, ""))))
                .collect(Collectors.partitioningBy(
                        option -> option.startsWith("@"), Collectors.mapping(JvmOptions::line, Collectors.joining())));
        Path file = folder.write("jvm.options", linesByIsFile.getOrDefault(false, ""));
        return (JvmOptions.line("@" + file) + linesByIsFile.get(true))
                .replace('\n', ' ')
                .strip();
    }
}
