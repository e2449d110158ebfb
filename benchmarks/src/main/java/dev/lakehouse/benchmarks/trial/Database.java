package dev.lakehouse.benchmarks.trial;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;

/** What holds a contestant's catalog. */
public enum Database {
    SQLITE,
    POSTGRES;

    /** Returns the JDBC URL of a new database. A server lives as long as this JVM, and forces its commits to disk. */
    public String start(Path folder) throws IOException {
        if (this == SQLITE) {
            return "jdbc:sqlite:" + folder.resolve("catalog.db");
        }
        EmbeddedPostgres server = EmbeddedPostgres.builder()
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("fsync", "on")
                .setServerConfig("synchronous_commit", "on")
                .start();
        return "jdbc:postgresql://127.0.0.1:" + server.getPort() + "/postgres?user=postgres";
    }
}
