package dev.lakehouse.spark.driver;

import dev.lakehouse.core.flow.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;

/** A driver's folder, which only this user can open. */
record WorkFolder(Path path) {
    /** Embedded SQL reads no file in a folder whose name starts with {@code lakehouse-scratch-}. */
    private static final String PREFIX = "lakehouse-scratch-spark-";

    static WorkFolder in(Path parent) throws IOException {
        return new WorkFolder(Files.createTempDirectory(Files.createDirectories(parent.toAbsolutePath()), PREFIX));
    }

    /** Makes a file that only this user can read, unless it exists. */
    static Path privateFile(Path file) throws IOException {
        return Files.exists(file)
                ? file
                : Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    Path write(String name, String text) throws IOException {
        return Files.writeString(privateFile(path.resolve(name)), text);
    }

    void delete() {
        if (Files.exists(path)) {
            try (Stream<Path> files = Files.walk(path)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(file);
                }
            } catch (IOException | UncheckedIOException e) {
                throw Failures.translate("delete Spark's working folder " + path, e);
            }
        }
    }
}
