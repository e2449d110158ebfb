package dev.lakehouse.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.CommitUnknownException;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Metastore;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.Site;
import dev.lakehouse.core.Threads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two server processes on one PostgreSQL, one of which is killed under load. */
@Tag("interop")
@Timeout(300)
class ReplicasTest {
    private static final int CLIENTS = 32;
    private static final int COMMITS_EACH = 12;
    private static final int TABLES = 4;

    record Mark(long id) {}

    /** Serves a site, and prints where. */
    static final class Replica {
        private Replica() {}

        public static void main(String[] arguments) {
            System.out.println(
                    ServerTest.serverOn(Site.of(arguments).open()).start().uri());
        }
    }

    @Test
    void noAcknowledgedCommitIsLost(@TempDir Path folder) throws Exception {
        Site site = Site.Kind.POSTGRES.in(folder);
        List<Path> outputs = List.of(folder.resolve("doomed.txt"), folder.resolve("survivor.txt"));
        Process doomed = site.start(Replica.class, outputs.get(0));
        Process survivor = site.start(Replica.class, outputs.get(1));
        Set<Long> acknowledged = ConcurrentHashMap.newKeySet();
        Set<Long> inDoubt = ConcurrentHashMap.newKeySet();
        AtomicInteger byDoomed = new AtomicInteger();
        try (Lakehouse lake = site.open()) {
            IntStream.range(0, TABLES)
                    .forEach(table ->
                            lake.newTable("load.t" + table).schema(Mark.class).create());
            List<Metastore> replicas = new ArrayList<>();
            for (Path output : outputs) {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> Files.readString(output).endsWith("\n"));
                replicas.add(Metastore.rest(Files.readString(output).strip())
                        .token(ServerTest.TOKEN)
                        .property("rest.client.max-retries", "1"));
            }

            Threads.run(CLIENTS, client -> {
                try (Lakehouse first = site.builder()
                                .metastore(replicas.get(client % 2))
                                .build();
                        Lakehouse second =
                                site.builder().metastore(replicas.get(1)).build()) {
                    Lakehouse through = first;
                    for (long id = (long) client * COMMITS_EACH; id < (client + 1L) * COMMITS_EACH; id++) {
                        try {
                            through.table("load.t" + id % TABLES).append(List.of(new Mark(id)));
                            acknowledged.add(id);
                            if (client % 2 == 0
                                    && through.equals(first)
                                    && byDoomed.incrementAndGet() == CLIENTS * COMMITS_EACH / 6) {
                                doomed.destroyForcibly();
                            }
                        } catch (CommitUnknownException | StorageException e) {
                            assertThat(client % 2 == 0 && through.equals(first))
                                    .as("%s from the replica that was killed", e)
                                    .isTrue();
                            if (e instanceof CommitUnknownException) {
                                inDoubt.add(id);
                            }
                            through = second;
                        }
                    }
                }
            });

            List<Long> stored = lake.tables().stream()
                    .flatMap(table -> lake.table(table).scan().list(Long.class).stream())
                    .toList();
            assertThat(doomed.isAlive()).isFalse();
            assertThat(acknowledged).hasSizeBetween(CLIENTS * COMMITS_EACH - CLIENTS / 2, CLIENTS * COMMITS_EACH - 1);
            assertThat(stored)
                    .doesNotHaveDuplicates()
                    .containsAll(acknowledged)
                    .allMatch(id -> acknowledged.contains(id) || inDoubt.contains(id));
            assertThat(lake.tables())
                    .allMatch(table ->
                            lake.table(table).maintenance().verify().run().isSound());
        } finally {
            doomed.destroyForcibly().waitFor();
            survivor.destroyForcibly().waitFor();
        }
    }
}
