package dev.lakehouse.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;

/** One real PostgreSQL server for all the tests of a JVM, which stops with it. Each test gets a database of its own. */
public final class Postgres {
    public static final String USER = "postgres";

    private static final Path DEBIAN_VERSIONS = Path.of("/usr/lib/postgresql");
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static final EmbeddedPostgres SERVER = start();

    private Postgres() {}

    private static EmbeddedPostgres start() {
        EmbeddedPostgres.Builder server = EmbeddedPostgres.builder()
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("unix_socket_directories", "");
        try (Stream<Path> installed =
                Files.isDirectory(DEBIAN_VERSIONS) ? Files.list(DEBIAN_VERSIONS) : Stream.empty()) {
            installed
                    .filter(version -> Files.isExecutable(version.resolve("bin/initdb")))
                    .findFirst()
                    .ifPresent(version -> server.setPgBinaryResolver((system, machine) -> startersFor(version)));
            return server.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The library unpacks its server from an archive, so it gets one of scripts that start the installed programs. */
    private static InputStream startersFor(Path installation) throws IOException {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new XZCompressorOutputStream(archive))) {
            for (String program : List.of("bin/initdb", "bin/pg_ctl", "bin/postgres")) {
                byte[] script = ("#!/bin/sh\nexec " + installation.resolve(program) + " \"$@\"\n").getBytes(UTF_8);
                TarArchiveEntry entry = new TarArchiveEntry(program);
                entry.setSize(script.length);
                entry.setModTime(0);
                tar.putArchiveEntry(entry);
                tar.write(script);
                tar.closeArchiveEntry();
            }
        }
        return new ByteArrayInputStream(archive.toByteArray());
    }

    public static int port() {
        return SERVER.getPort();
    }

    /** Returns the URL of a new, empty database. */
    public static String newDatabase() {
        String name = "test" + DATABASES.incrementAndGet();
        run(url("postgres"), "CREATE DATABASE " + name);
        return url(name);
    }

    /** Returns the URL of a new, empty schema, which is much quicker to make. */
    public static String newSchema() {
        String name = "test" + DATABASES.incrementAndGet();
        run(url("postgres"), "CREATE SCHEMA " + name);
        return url("postgres") + "&currentSchema=" + name;
    }

    private static String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port() + "/" + database + "?sslmode=disable&user=" + USER;
    }

    /** Runs statements on a PostgreSQL or SQLite database. */
    public static void run(String url, String... statements) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
