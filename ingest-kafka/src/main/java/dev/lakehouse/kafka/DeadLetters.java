package dev.lakehouse.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTransaction;
import java.time.Instant;
import java.util.Comparator;
import java.util.IdentityHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Where the bad messages of one commit go: into a table, or else into an error. */
final class DeadLetters {
    private final KafkaIngest ingest;
    private final IdentityHashMap<ConsumerRecord<byte[], byte[]>, Letter> letters = new IdentityHashMap<>();

    @SuppressWarnings("ArrayRecordComponent") // It is only ever written.
    record Letter(
            String tableName,
            String topic,
            int partition,
            long offset,
            byte @Nullable [] key,
            byte @Nullable [] value,
            String reason,
            Instant rejectedAt) {}

    DeadLetters(KafkaIngest ingest) {
        this.ingest = ingest;
    }

    void add(ConsumerRecord<byte[], byte[]> message, InvalidInputException fault) {
        // A reason may quote half of a surrogate pair, which no column takes.
        String reason = new String(String.valueOf(fault.getMessage()).getBytes(UTF_8), UTF_8)
                .replaceFirst("^Row \\d+[,:] ", "");
        if (ingest.deadLetters == null) {
            throw new InvalidInputException("Could not ingest offset " + message.offset() + " of " + message.topic()
                    + "-" + message.partition() + " into " + ingest.table() + ": " + reason
                    + " deadLettersTo(...) sets bad messages aside.");
        }
        letters.putIfAbsent(
                message,
                new Letter(
                        ingest.table(),
                        message.topic(),
                        message.partition(),
                        message.offset(),
                        message.key(),
                        message.value(),
                        reason,
                        Instant.now()));
    }

    boolean has(ConsumerRecord<byte[], byte[]> message) {
        return letters.containsKey(message);
    }

    void write(LakeTransaction transaction) {
        if (ingest.deadLetters != null && !letters.isEmpty()) {
            transaction
                    .table(ingest.deadLetters)
                    .append(letters.values().stream().sorted(Comparator.comparingLong(Letter::offset)));
        }
    }
}
