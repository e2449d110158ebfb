package dev.lakehouse.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** An installation whose {@code spark-submit} is a test's script, with a jar that passes for Iceberg's runtime. */
record FakeSpark(Path home) {
    SparkCompute running(String script) throws IOException {
        Path submit = Files.createDirectories(home.resolve("bin")).resolve("spark-submit");
        Files.writeString(submit, "#!/usr/bin/env bash\n" + script);
        Files.setPosixFilePermissions(submit, PosixFilePermissions.fromString("rwx------"));
        Files.createDirectories(home.resolve("jars"));
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(runtime()))) {
            jar.putNextEntry(new ZipEntry("org/apache/iceberg/spark/extensions/IcebergSparkSessionExtensions.class"));
        }
        return SparkCompute.launch(home);
    }

    Path runtime() {
        return home.resolve("jars/runtime.jar");
    }

    void setDefaults(String text) throws IOException {
        Files.writeString(Files.createDirectories(home.resolve("conf")).resolve("spark-defaults.conf"), text);
    }
}
