package dev.lakehouse.benchmarks;

import dev.lakehouse.benchmarks.trial.Operation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Builds the contestants' command lines, and installs the tools that they name.
 *
 * @param project the root of the checkout, which {@code benchmarks/run} has built
 * @param tools where {@code scripts/install-tools} installs
 */
record Commands(Path project, Path tools) {
    /** Returns the extra options for our timed JVM, such as a profiler's. */
    static List<String> ourOptions() {
        String options = System.getenv().getOrDefault("LAKEHOUSE_JAVA_OPTS", "");
        return options.isBlank() ? List.of() : List.of(options.strip().split("\\s+"));
    }

    /** Returns the options that map an operation's heap up front, so that no repetition pays for page faults. */
    static List<String> readyHeap(Operation operation) {
        return List.of(operation.kind() == Operation.Kind.WRITE ? "-Xms6g" : "-Xms2g", "-XX:+AlwaysPreTouch");
    }

    /** A JVM on this one's classpath. */
    List<String> worker(Class<?> main, List<String> options) {
        return java(main, options, System.getProperty("java.class.path"));
    }

    /** A JVM that has only what a user of lakehouse-core has, and a silent logger. */
    List<String> coreProgram(Class<?> main, List<String> options) throws IOException {
        String dependencies = Files.readString(project.resolve("lakehouse-core/target/classpath.txt"));
        return java(main, options, ownClasses(), jar("lakehouse-core-"), dependencies.strip(), jar("slf4j-nop-"));
    }

    /** A JVM on Spark's jars. It is started directly, which spares Spark the launcher JVM of spark-submit. */
    List<String> sparkProgram(Class<?> main) throws IOException, InterruptedException {
        Path spark = install("spark");
        List<String> options = new ArrayList<>(List.of("-Dlog4j2.configurationFile=classpath:spark-log4j2.properties"));
        Stream.of("java.lang", "java.lang.invoke", "java.nio", "java.util", "sun.nio.ch", "sun.util.calendar")
                .forEach(name -> options.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        return java(main, options, ownClasses(), spark + "/home/jars/*", spark + "/iceberg-jars/*", jar("tpch-"));
    }

    /** Python, with Arrow's allocator told to keep freed memory for the next repetition, as a JVM does. */
    List<String> python(String tool, String script) throws IOException, InterruptedException {
        return List.of(
                "env",
                "MIMALLOC_PURGE_DELAY=-1",
                install(tool).resolve("bin/python").toString(),
                project.resolve("benchmarks/src/main/python").resolve(script).toString());
    }

    Path install(String tool) throws IOException, InterruptedException {
        Processes.run(List.of(project.resolve("scripts/install-tools").toString()), tool);
        return tools.resolve(tool);
    }

    private static List<String> java(Class<?> main, List<String> options, String... classpath) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-Xmx8g");
        command.addAll(options);
        command.addAll(List.of("-cp", String.join(File.pathSeparator, classpath), main.getName()));
        return command;
    }

    private String ownClasses() {
        return project.resolve("benchmarks/target/classes").toString();
    }

    private static String jar(String prefix) {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> new File(entry).getName().startsWith(prefix))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No " + prefix + "*.jar is on the classpath."));
    }
}
