package dev.lakehouse.spark;

import static org.awaitility.Awaitility.await;

import dev.lakehouse.core.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Spark master and two workers, each of one core and 1g, on 127.0.0.1. */
public final class StandaloneCluster implements AutoCloseable {
    private static final int WORKERS = 2;
    private static final String JVM_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    private final Path folder;
    private final String url;
    private final int page = freePort();
    private final List<Process> daemons = new ArrayList<>();

    /** Returns when both workers are registered. */
    public StandaloneCluster(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder.toAbsolutePath());
        int port = freePort();
        this.url = "spark://127.0.0.1:" + port;
        try {
            start("master", "master.Master", "--port", String.valueOf(port));
            awaitMaster("I have been elected leader", 1);
            for (int i = 1; i <= WORKERS; i++) {
                String name = "worker-" + i;
                start(
                        name,
                        "worker.Worker",
                        "--cores",
                        "1",
                        "--memory",
                        "1g",
                        "--work-dir",
                        this.folder.resolve(name).toString(),
                        url);
            }
            awaitMaster("Registering worker", WORKERS);
        } catch (Throwable e) {
            close();
            throw e;
        }
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    public String url() {
        return url;
    }

    /** Holds {@code master.log} and {@code worker-N.log}, and the executors' logs in {@code worker-N/APP/ID/stderr}. */
    public Path folder() {
        return folder;
    }

    /** Has the master remove an application, as its page's button does. */
    public void remove(String application) throws IOException, InterruptedException {
        HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(
                                        "http://127.0.0.1:" + page + "/app/kill/?terminate=true&id=" + application))
                                .POST(HttpRequest.BodyPublishers.noBody())
                                .build(),
                        HttpResponse.BodyHandlers.discarding());
    }

    public List<ProcessHandle> executors() {
        return daemons.stream()
                .flatMap(Process::children)
                .filter(child -> child.info().commandLine().orElse("").contains("CoarseGrainedExecutorBackend"))
                .toList();
    }

    private void start(String name, String mainClass, String... arguments) throws IOException {
        Path home = Tools.find("spark").resolve("home");
        Path temporary = Files.createDirectories(folder.resolve(name + "-tmp"));
        ProcessBuilder builder = new ProcessBuilder(
                        home.resolve("bin/spark-class").toString(),
                        "org.apache.spark.deploy." + mainClass,
                        "--host",
                        "127.0.0.1",
                        "--webui-port",
                        String.valueOf(name.equals("master") ? page : 0))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(name + ".log").toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment()
                .putAll(Map.of(
                        "SPARK_HOME",
                        home.toString(),
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "SPARK_LOCAL_DIRS",
                        temporary.toString(),
                        "SPARK_DAEMON_MEMORY",
                        "192m",
                        "SPARK_DAEMON_JAVA_OPTS",
                        "-Dspark.master.rest.enabled=false -Djava.io.tmpdir=" + temporary,
                        // The executors inherit this one.
                        "JDK_JAVA_OPTIONS",
                        JVM_OPTIONS,
                        "AWS_EC2_METADATA_DISABLED",
                        "true"));
        daemons.add(builder.start());
    }

    private void awaitMaster(String text, int times) {
        await("'" + text + "' in " + folder.resolve("master.log"))
                .atMost(Duration.ofSeconds(90))
                .failFast(
                        "A daemon exited. See the logs in " + folder,
                        () -> !daemons.stream().allMatch(Process::isAlive))
                .until(() -> Files.readAllLines(folder.resolve("master.log")).stream()
                                .filter(line -> line.contains(text))
                                .count()
                        >= times);
    }

    /** The master goes first, so that it has no executor started in the place of one that is killed. */
    @Override
    public void close() {
        List<ProcessHandle> all = new ArrayList<>();
        for (Process daemon : daemons) {
            List<ProcessHandle> family = Stream.concat(Stream.of(daemon.toHandle()), daemon.descendants())
                    .toList();
            family.forEach(ProcessHandle::destroyForcibly);
            all.addAll(family);
        }
        await().atMost(Duration.ofSeconds(30)).until(() -> all.stream().noneMatch(ProcessHandle::isAlive));
    }
}
