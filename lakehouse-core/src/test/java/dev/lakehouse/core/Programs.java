package dev.lakehouse.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs other processes for a test. */
public final class Programs {
    private static final int LIMIT_MINUTES = 10;

    private Programs() {}

    /** Starts the command line of a JVM like this one. */
    public static List<String> java(List<String> options, String classpath, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of("-cp", classpath, main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }

    /** Runs a command in a folder, and returns the lines that it printed. It has to succeed. */
    public static List<String> run(Path folder, List<String> command) {
        try {
            Path output = Files.createTempFile(folder, "output", ".txt");
            Path errors = Files.createTempFile(folder, "errors", ".txt");
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectOutput(output.toFile())
                    .redirectError(errors.toFile())
                    .start();
            try {
                assertThat(process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES) && process.exitValue() == 0)
                        .withFailMessage("%s failed or hung:%n%s", command.get(0), text(errors) + text(output))
                        .isTrue();
            } finally {
                process.destroyForcibly();
            }
            return text(output).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }
}
