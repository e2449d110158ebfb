package dev.lakehouse.interop;

import static org.awaitility.Awaitility.await;

import dev.lakehouse.core.Server;
import dev.lakehouse.core.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A Trino server of one node, in a JVM of its own, whose catalog {@code lake} has the Iceberg connector. */
final class Trino {
    private Trino() {}

    /** Trino's jars have no main class, and are built for a later Java than this one. */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class<?> server = Class.forName("io.trino.server.Server");
        server.getMethod("start", String.class).invoke(server.getConstructor().newInstance(), "for the tests");
    }

    static Connection start(Path folder, Map<String, String> catalog) throws IOException, SQLException {
        Path jars = Tools.find("trino").resolve("jars");
        Files.createSymbolicLink(
                Files.createDirectories(folder.resolve("plugin")).resolve("iceberg"), jars);
        Files.write(
                Files.createDirectories(folder.resolve("etc/catalog")).resolve("lake.properties"),
                Stream.concat(
                                Stream.of("connector.name=iceberg"),
                                catalog.entrySet().stream().map(Object::toString))
                        .toList());
        int port = Server.start(
                "trino",
                free -> new ProcessBuilder(
                                Tools.find("jdk25").resolve("bin/java").toString(),
                                "-Xmx2g",
                                "-XX:TieredStopAtLevel=1",
                                "--add-modules=jdk.incubator.vector",
                                "--enable-native-access=ALL-UNNAMED",
                                "-Dnode.environment=test",
                                "-Dnode.bind-ip=127.0.0.1",
                                "-Dnode.internal-address=127.0.0.1",
                                "-Dhttp-server.http.port=" + free,
                                "-Ddiscovery.uri=http://127.0.0.1:" + free,
                                "-cp",
                                jars + "/*:" + Path.of("target/test-classes").toAbsolutePath(),
                                Trino.class.getName())
                        .directory(folder.toFile()));
        Connection connection = DriverManager.getConnection("jdbc:trino://127.0.0.1:" + port + "/lake", "tests", null);
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> !run(connection, "select node_id from system.runtime.nodes")
                        .isEmpty());
        return connection;
    }

    /** Returns the rows of all the statements that are queries, with tabs between their values. */
    static List<String> run(Connection connection, String... statements) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
                while (rows != null && rows.next()) {
                    StringJoiner line = new StringJoiner("\t");
                    for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                        line.add(rows.getString(column));
                    }
                    lines.add(line.toString());
                }
            }
        }
        return lines;
    }
}
