package dev.lakehouse.kafka;

import dev.lakehouse.LakehouseException;
import dev.lakehouse.NotFoundException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Makes Kafka's clients, and keeps their secrets out of errors. */
final class Brokers implements AutoCloseable {
    private static final Map<String, String> FIXED = Map.of(
            "isolation.level", "read_committed",
            "enable.auto.commit", "false",
            "auto.offset.reset", "none",
            "allow.auto.create.topics", "false");
    private static final Pattern SECRET = Pattern.compile("(?i)password|secret|jaas|key$|token|credential|user\\.info");

    private final KafkaIngest ingest;
    private final Admin admin;

    Brokers(KafkaIngest ingest) {
        this.ingest = ingest;
        try {
            this.admin = Admin.create(properties());
        } catch (RuntimeException e) {
            throw explain(ingest, e);
        }
    }

    static boolean isFixed(String property) {
        return FIXED.containsKey(property)
                || Set.of("bootstrap.servers", "key.deserializer", "value.deserializer")
                        .contains(property);
    }

    private Map<String, Object> properties() {
        Map<String, Object> all = new HashMap<>(ingest.properties);
        all.put("bootstrap.servers", ingest.servers);
        return all;
    }

    Consumer<byte[], byte[]> newConsumer(String defaultGroup) {
        Map<String, Object> all = properties();
        all.putAll(FIXED);
        all.putIfAbsent("group.id", defaultGroup);
        return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Asks for the topics as they are now. */
    Map<String, TopicDescription> topics() {
        Map<String, TopicDescription> found = new HashMap<>();
        admin.describeTopics(ingest.topics).topicNameValues().forEach((topic, answer) -> {
            try {
                found.put(topic, get(answer));
            } catch (UnknownTopicOrPartitionException e) {
                throw new NotFoundException("Kafka at " + ingest.servers + " has no topic '" + topic + "'.", e);
            }
        });
        return found;
    }

    /** Unlike the consumer's end offsets, these are not held back by open transactions. */
    Map<TopicPartition, Long> ends(Set<TopicPartition> partitions) {
        Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
        partitions.forEach(partition -> latest.put(partition, OffsetSpec.latest()));
        Map<TopicPartition, Long> ends = new HashMap<>();
        get(admin.listOffsets(latest).all()).forEach((partition, end) -> ends.put(partition, end.offset()));
        return ends;
    }

    private static <T> T get(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** The result has no cause, because Kafka's errors quote the words of a setting that they cannot parse. */
    static LakehouseException explain(KafkaIngest ingest, RuntimeException failure) {
        String reasons = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .map(cause -> cause.getClass().getSimpleName() + ": " + cause.getMessage())
                .collect(Collectors.joining("; "));
        List<String> secrets = ingest.properties.entrySet().stream()
                .filter(property -> SECRET.matcher(property.getKey()).find())
                .flatMap(property -> Pattern.compile("[^\\p{L}\\p{N}]+").splitAsStream(property.getValue()))
                .filter(word -> !word.isEmpty())
                .toList();
        for (String word : secrets) {
            reasons = reasons.replaceAll("(?iu)(?<![\\p{L}\\p{N}])" + word + "(?![\\p{L}\\p{N}])", "***");
        }
        return new LakehouseException("Could not read " + ingest + " from " + ingest.servers + ". " + reasons);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
