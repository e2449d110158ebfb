package dev.lakehouse.kafka;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.NotFoundException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes how Kafka topics get into a table, exactly once. Immutable: each call returns a changed copy.
 *
 * <pre>{@code
 * try (KafkaIngester ingester = KafkaIngest.from("localhost:9092", "orders")
 *         .into("sales.orders")
 *         .deadLettersTo("sales.bad_orders")
 *         .start(lake)) {
 *     ingester.await();
 * }
 * }</pre>
 */
public final class KafkaIngest {
    private static final Duration DEFAULT_AGE = Duration.ofMinutes(1);
    private static final long DEFAULT_BYTES = 8 << 20;

    final String servers;
    final List<String> topics;

    // Only a new copy is ever assigned to.
    Map<String, String> properties = Map.of();
    Duration maxAge = DEFAULT_AGE;
    long maxBytes = DEFAULT_BYTES;

    @Nullable
    String deadLetters;

    boolean addsColumns;
    boolean debezium;
    private @Nullable String table;

    private KafkaIngest(String servers, List<String> topics) {
        this.servers = servers;
        this.topics = topics;
    }

    /** Names the brokers, as in {@code host1:9092,host2:9092}, and the topics, which have to exist. */
    public static KafkaIngest from(String bootstrapServers, String... topics) {
        if (topics.length == 0) {
            throw new InvalidInputException("Name at least one topic, after the bootstrap servers.");
        }
        return new KafkaIngest(
                requireNonNull(bootstrapServers, "bootstrapServers"),
                List.of(topics).stream().distinct().toList());
    }

    /** Names the table. It has to exist, unless {@linkplain #debezium() Debezium's events} bring their schema. */
    public KafkaIngest into(String table) {
        KafkaIngest next = copy();
        next.table = requireNonNull(table, "table");
        return next;
    }

    /**
     * Sets a property of Kafka's clients, such as {@code security.protocol}.
     *
     * @throws InvalidInputException if the ingester depends on its own value of it
     */
    public KafkaIngest property(String name, String value) {
        if (Brokers.isFixed(name)) {
            throw new InvalidInputException(
                    "The ingester sets '" + name + "' itself, and depends on it. Leave it out.");
        }
        Map<String, String> more = new HashMap<>(properties);
        more.put(name, value);
        KafkaIngest next = copy();
        next.properties = Map.copyOf(more);
        return next;
    }

    /** Commits when the oldest message has waited this long. The default is a minute. */
    public KafkaIngest commitEvery(Duration age) {
        if (age.isNegative() || age.isZero()) {
            throw new InvalidInputException("commitEvery needs a positive time, and was given " + age + ".");
        }
        KafkaIngest next = copy();
        next.maxAge = age;
        return next;
    }

    /** Commits when the waiting messages have this many bytes, which also bounds memory. The default is 8 MiB. */
    public KafkaIngest commitAt(long bytes) {
        if (bytes <= 0) {
            throw new InvalidInputException("commitAt needs a positive size, and was given " + bytes + ".");
        }
        KafkaIngest next = copy();
        next.maxBytes = bytes;
        return next;
    }

    /** Sets bad messages aside in a table, which is created if need be. Otherwise one stops the ingester. */
    public KafkaIngest deadLettersTo(String table) {
        KafkaIngest next = copy();
        next.deadLetters = requireNonNull(table, "table");
        return next;
    }

    /** Adds the columns and nested fields that messages have and the table lacks. Otherwise such a message is bad. */
    public KafkaIngest addingColumns() {
        KafkaIngest next = copy();
        next.addsColumns = true;
        return next;
    }

    /** Takes the messages for Debezium's change events in JSON, and keeps the table equal to their source. */
    public KafkaIngest debezium() {
        KafkaIngest next = copy();
        next.debezium = true;
        return next;
    }

    /**
     * Checks that the brokers answer and have the topics, and starts the ingester on a thread of its own.
     *
     * @throws NotFoundException if a topic or the table is absent
     */
    public KafkaIngester start(Lakehouse lake) {
        Landing landing = new Landing(lake, this);
        Brokers brokers = new Brokers(this);
        try {
            return new KafkaIngester(this, new Consumption(this, brokers, landing));
        } catch (RuntimeException | Error e) {
            brokers.close();
            throw e;
        }
    }

    String table() {
        if (table == null) {
            throw new InvalidInputException("The ingester has no table. Name it with into(...).");
        }
        return table;
    }

    private KafkaIngest copy() {
        KafkaIngest next = new KafkaIngest(servers, topics);
        next.properties = properties;
        next.maxAge = maxAge;
        next.maxBytes = maxBytes;
        next.deadLetters = deadLetters;
        next.addsColumns = addsColumns;
        next.debezium = debezium;
        next.table = table;
        return next;
    }

    @Override
    public String toString() {
        return "Kafka topics " + topics + (table == null ? "" : " into " + table);
    }
}
