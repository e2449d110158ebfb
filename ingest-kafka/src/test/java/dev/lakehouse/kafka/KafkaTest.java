package dev.lakehouse.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.LakeEvent;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.core.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class KafkaTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    static Broker broker;

    @TempDir
    Path folder;

    record Event(long id) {}

    @BeforeAll
    static void start(@TempDir Path logs) throws IOException {
        broker = new Broker(logs);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    static KafkaIngest ingest(String address, String topic) {
        return KafkaIngest.from(address, topic)
                .into("raw.events")
                .commitEvery(Duration.ofMillis(100))
                .property("fetch.max.wait.ms", "100")
                .property("session.timeout.ms", "1500")
                .property("heartbeat.interval.ms", "200");
    }

    /** Ingests until it is killed. */
    static final class Child {
        private Child() {}

        public static void main(String[] arguments) {
            KafkaIngest ingest = ingest(arguments[2], "killed").deadLettersTo("raw.bad");
            Lakehouse lake = Site.of(arguments)
                    .builder()
                    .listener(event -> {
                        if (event instanceof LakeEvent.ScanStarted) {
                            System.out.println("converting");
                        }
                    })
                    .build();
            // In groups of their own, ingesters read the same partitions, as zombies do.
            (arguments[3].equals("zombie") ? ingest.property("group.id", "zombie") : ingest)
                    .start(lake)
                    .await();
        }
    }

    private static LakeTable events(Lakehouse lake) {
        return lake.newTable("raw.events").schema(Event.class).create();
    }

    private static void awaitRows(LakeTable table, long count) {
        Awaitility.await().atMost(PATIENCE).until(() -> table.scan().count() >= count);
    }

    @Test
    void everyMessageLandsOnceThoughIngestersAreKilledAndOverlap() throws Exception {
        broker.create("killed", 4);
        Site site = Site.Kind.SQLITE.in(folder);
        Random random = new Random(1);
        List<Process> children = new ArrayList<>();
        try (Lakehouse lake = site.open();
                KafkaProducer<String, String> producer = broker.producer(Map.of())) {
            LakeTable table = events(lake);
            long sent = 0;
            for (int round = 0; round < 6; round++) {
                children.add(site.start(
                        Child.class,
                        folder.resolve("child" + round),
                        broker.address,
                        round == 3 ? "zombie" : "member"));
                // The old child dies a little after the new one first tries to commit, which a zombie may never manage.
                Path output = folder.resolve("child" + round);
                long deadline = System.nanoTime() + PATIENCE.toNanos();
                for (int more = 5 + random.nextInt(20); more > 0; more -= Files.size(output) > 0 ? 1 : 0) {
                    assertThat(System.nanoTime()).as("round %d", round).isLessThan(deadline);
                    for (int i = 0; i < 20; i++, sent++) {
                        assertThat(producer.send(new ProducerRecord<>(
                                        "killed", "k" + sent, sent % 50 == 0 ? "bad" + sent : "{\"id\":" + sent + "}")))
                                .isNotNull();
                    }
                    Thread.sleep(20);
                }
                if (round > 0) {
                    assertThat(children.get(round - 1).isAlive()).isTrue();
                    children.get(round - 1).destroyForcibly().waitFor();
                }
            }
            children.get(5).destroyForcibly().waitFor();
            producer.flush();
            long total = sent;
            assertThat(table.scan().count()).as("rows from the children").isGreaterThan(total / 2);
            LakeTable bad = lake.table("raw.bad");
            try (KafkaIngester last =
                    ingest(broker.address, "killed").deadLettersTo("raw.bad").start(lake)) {
                Awaitility.await()
                        .atMost(PATIENCE)
                        .until(() -> last.await(Duration.ZERO)
                                || table.scan().count() + bad.scan().count() >= total);
            }

            assertThat(table.scan().list(Long.class).stream().sorted().toList())
                    .isEqualTo(LongStream.range(0, total)
                            .filter(id -> id % 50 != 0)
                            .boxed()
                            .toList());
            assertThat(bad.scan().select("value").list(byte[].class).stream().map(value -> new String(value, UTF_8)))
                    .containsExactlyInAnyOrderElementsOf(LongStream.range(0, total)
                            .filter(id -> id % 50 == 0)
                            .mapToObj(id -> "bad" + id)
                            .toList());
        } finally {
            children.forEach(Process::destroyForcibly);
        }
    }

    @Test
    void skipsAbortedMessagesAndFindsGapsThatRetentionLeft() throws Exception {
        broker.create("gaps", 1);
        TopicPartition partition = new TopicPartition("gaps", 0);
        KafkaIngest ingest = ingest(broker.address, "gaps");
        try (Lakehouse lake = Lakehouse.local(folder);
                KafkaProducer<String, String> producer = broker.producer(Map.of("transactional.id", "one"))) {
            LakeTable table = events(lake);
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("gaps", "{\"id\":1}")).get();
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("gaps", "{\"id\":2}")).get();
            producer.commitTransaction();
            try (KafkaIngester ingester = ingest.start(lake)) {
                Awaitility.await()
                        .atMost(PATIENCE)
                        .until(() -> ingester.await(Duration.ZERO)
                                || table.position("kafka:gaps:0").orElse("").startsWith("4@"));
            }
            assertThat(table.scan().list(Long.class)).containsExactly(2L);

            broker.send("gaps", "{\"id\":3}", "{\"id\":4}");
            broker.admin
                    .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(5)))
                    .all()
                    .get();
            assertFails(ingest, lake, "needs offset 4 of gaps-0", "before 5", "lakehouse.position.kafka:gaps:0");

            table.removeProperty("lakehouse.position.kafka:gaps:0");
            try (KafkaIngester ingester = ingest.start(lake)) {
                awaitRows(table, 2);
                assertThat(ingester.failure()).isEmpty();
            }
            assertThat(table.scan().list(Long.class)).containsExactlyInAnyOrder(2L, 4L);
        }
    }

    @Test
    void noticesATopicThatIsAbsentOrWasCreatedAgain() throws Exception {
        KafkaIngest ingest = ingest(broker.address, "again");
        try (Lakehouse lake = Lakehouse.local(folder)) {
            LakeTable table = events(lake);
            assertThatThrownBy(() -> ingest.start(lake))
                    .isInstanceOf(NotFoundException.class)
                    .hasMessageContaining("no topic 'again'");
            broker.create("again", 1);
            broker.send("again", "{\"id\":1}");
            try (KafkaIngester ingester =
                    ingest.commitEvery(Duration.ofHours(1)).commitAt(1).start(lake)) {
                awaitRows(table, 1);
                assertThat(ingester.failure()).isEmpty();
            }

            broker.admin.deleteTopics(List.of("again")).all().get();
            broker.create("again", 1);
            broker.send("again", "{\"id\":2}", "{\"id\":3}");
            assertFails(ingest, lake, "created again");
        }
    }

    @Test
    void waitsOutAnOutageAndCommitsWhatWaitsWhenClosed() throws Exception {
        broker.create("outage", 1);
        broker.send("outage", "{\"id\":1}");
        KafkaIngest ingest = ingest(broker.address, "outage")
                .property("default.api.timeout.ms", "1000")
                .property("request.timeout.ms", "1000");
        try (Lakehouse lake = Lakehouse.local(folder)) {
            LakeTable table = events(lake);
            try (KafkaIngester ingester =
                    ingest.commitEvery(Duration.ofHours(1)).start(lake)) {
                assertThat(ingester.await(Duration.ofSeconds(3))).isFalse();
                assertThat(table.scan().count()).isZero();
            }
            assertThat(table.scan().count()).isOne();

            try (KafkaIngester ingester =
                    ingest.commitEvery(Duration.ofSeconds(1)).start(lake)) {
                broker.send("outage", "{\"id\":2}");
                broker.stop();
                try {
                    assertThat(ingester.await(Duration.ofSeconds(3))).isFalse();
                } finally {
                    broker.start();
                }
                broker.send("outage", "{\"id\":3}");
                awaitRows(table, 3);
            }
            assertThat(table.scan().list(Long.class)).containsExactlyInAnyOrder(1L, 2L, 3L);
        }
    }

    private static void assertFails(KafkaIngest ingest, Lakehouse lake, String... words) {
        try (KafkaIngester ingester = ingest.start(lake)) {
            assertThatThrownBy(() -> ingester.await(PATIENCE)).hasMessageContainingAll(words);
        }
    }
}
