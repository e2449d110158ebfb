package dev.lakehouse.core.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.LakeTable;
import dev.lakehouse.Metastore;
import dev.lakehouse.core.LakeTest;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;

/** The flight recorder sees every fsync that the JDK makes, and the metastore's connection sees the commit. */
class DurabilityTest extends LakeTest {
    /** An event, so that it is timed by the same clock as the fsyncs. */
    @jdk.jfr.Name("PointerMoves")
    static final class PointerMoves extends jdk.jfr.Event {}

    @Test
    void everyNewFileAndFolderIsForcedBeforeThePointerMoves() throws IOException {
        org.sqlite.SQLiteDataSource sqlite = new org.sqlite.SQLiteDataSource();
        sqlite.setUrl("jdbc:sqlite:" + folder.resolve("lake/catalog.db"));
        reopen(builder -> builder.metastore(Metastore.jdbc(watched(DataSource.class, sqlite))));
        LakeTable orders = newOrders().partitionBy("customer").create();
        List<Path> before = files("");
        Path events = folder.resolve("events.jfr");

        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            orders.append(orders(0, 3));
            recording.dump(events);
        }

        List<Path> written =
                files("").stream().filter(file -> !before.contains(file)).toList();
        Path table = written.get(0).getParent().getParent();
        Map<String, List<RecordedEvent>> seen = RecordingFile.readAllEvents(events).stream()
                .collect(Collectors.groupingBy(event -> event.getEventType().getName()));
        Instant moved = seen.get("PointerMoves").get(0).getStartTime();
        assertThat(written).hasSize(6);
        assertThat(seen.get("jdk.FileForce").stream()
                        .filter(force -> force.getEndTime().isBefore(moved))
                        .map(force -> Path.of(force.getString("path"))))
                .containsAll(written)
                .contains(table, table.resolve("data"), table.resolve("metadata"));
    }

    private <T> T watched(Class<T> type, Object target) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("prepareStatement") && arguments[0].equals("COMMIT")) {
                        new PointerMoves().commit();
                    }
                    Object result = method.invoke(target, arguments);
                    return result instanceof Connection ? watched(Connection.class, result) : result;
                }));
    }
}
