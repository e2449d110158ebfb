package dev.lakehouse.s3;

import dev.lakehouse.core.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One s3proxy for all the tests of a JVM. It checks signatures, and keeps its objects in memory. */
final class S3Proxy {
    static final int PORT = S3Contract.withBucket(Server.start("s3proxy", S3Proxy::command));

    private S3Proxy() {}

    private static ProcessBuilder command(int port) {
        try {
            Path settings = Files.writeString(
                    Path.of("target/s3proxy-" + port + ".properties"),
                    String.join(
                            "\n",
                            "s3proxy.endpoint=http://127.0.0.1:" + port,
                            "s3proxy.authorization=aws-v2-or-v4",
                            "s3proxy.identity=" + S3Contract.KEY_ID,
                            "s3proxy.credential=" + S3Contract.SECRET,
                            "jclouds.provider=transient"));
            return new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx2g",
                    "-XX:+UseSerialGC",
                    "-Dsun.jnu.encoding=UTF-8",
                    "-jar",
                    "target/dependency/s3proxy.jar",
                    "--properties",
                    settings.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
