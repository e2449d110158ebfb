package dev.lakehouse.benchmarks.trial;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehouse.benchmarks.data.Checksum;
import dev.lakehouse.benchmarks.iceberg.RecordSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.SchemaParser;

/** Eight clients that load a table each from a REST catalog, or commit to it. A commit is an append's request, without its files. */
public final class RestTrial implements Trial {
    private static final int CLIENTS = 8;
    private static final int SNAPSHOTS = 100;
    private static final int LOADS = 1000;
    private static final String TABLES = "/v1/namespaces/bench/tables";

    private static final String COMMIT = """
            {"requirements": [{"type": "assert-table-uuid", "uuid": "%s"}, {"type": "assert-ref-snapshot-id", "ref": "main", "snapshot-id": %s}],
             "updates": [{"action": "add-snapshot", "snapshot": {"snapshot-id": %3$s, %7$s"sequence-number": %4$s,
               "timestamp-ms": %5$s, "schema-id": 0, "manifest-list": "%6$s/metadata/snap-%3$s-1-%1$s.avro", "summary": {"operation": "append",
               "added-data-files": "1", "added-records": "100", "added-files-size": "8192", "changed-partition-count": "1", "total-records": "%4$s00",
               "total-files-size": "8192", "total-data-files": "%4$s", "total-delete-files": "0", "total-position-deletes": "0",
               "total-equality-deletes": "0", "iceberg-version": "Apache Iceberg 1.12.0"}}},
              {"action": "set-snapshot-ref", "ref-name": "main", "type": "branch", "snapshot-id": %3$s}]}""";

    private final Job job;
    private final List<Client> clients = new ArrayList<>();
    private final List<Long> nanos = new ArrayList<>();
    private int tables;

    private interface Request {
        void send(Client client, int number) throws IOException;
    }

    /** A connection, and the table that it works on. */
    private static final class Client {
        private final PlainClient http;
        private String table = "";
        private String uuid = "";
        private String location = "";

        Client(PlainClient http) {
            this.http = http;
        }

        void create(String name, String schema) throws IOException {
            http.call(TABLES, "{\"name\": \"" + name + "\", \"schema\": " + schema + "}");
            table = TABLES + "/" + name;
            JsonNode metadata = http.get(table).get("metadata");
            uuid = metadata.get("table-uuid").asText();
            location = metadata.get("location").asText();
        }

        void commit(int number) throws IOException {
            http.call(
                    table,
                    COMMIT.formatted(
                            uuid,
                            number == 0 ? null : snapshotId(number - 1),
                            snapshotId(number),
                            number + 1,
                            System.currentTimeMillis(),
                            location,
                            number == 0 ? "" : "\"parent-snapshot-id\": " + snapshotId(number - 1) + ", "));
        }

        private static long snapshotId(int number) {
            return Long.MAX_VALUE / 2 + number;
        }
    }

    public RestTrial(Job job, int port, String token) throws IOException {
        this.job = job;
        for (int i = 0; i < CLIENTS; i++) {
            clients.add(new Client(new PlainClient(port, token)));
        }
        clients.get(0).http.call("/v1/namespaces", "{\"namespace\": [\"bench\"]}");
    }

    @Override
    public void prepare() throws IOException {
        if (tables == 0 || job.operation() == Operation.REST_COMMIT) {
            for (Client client : clients) {
                client.create(
                        "t" + tables++,
                        SchemaParser.toJson(RecordSchema.of(job.dataset().type())));
            }
            if (job.operation() != Operation.REST_COMMIT) {
                send(job.operation() == Operation.REST_LOAD ? SNAPSHOTS : 1, Client::commit);
            }
        }
    }

    @Override
    public long run(int repetition) {
        List<Long> times = job.operation() == Operation.REST_COMMIT
                ? send(SNAPSHOTS, Client::commit)
                : send(LOADS, (client, number) -> client.http.call(client.table, null));
        if (repetition < job.repetitions()) {
            nanos.addAll(times);
        }
        return times.size();
    }

    /** Has every client send so many requests, and returns how long each took. */
    private List<Long> send(int count, Request request) {
        return clients.stream()
                .map(client -> CompletableFuture.supplyAsync(
                        () -> IntStream.range(0, count)
                                .mapToObj(number -> time(request, client, number))
                                .toList(),
                        task -> new Thread(task).start()))
                .toList()
                .stream()
                .flatMap(times -> times.join().stream())
                .toList();
    }

    private static long time(Request request, Client client, int number) {
        long start = System.nanoTime();
        try {
            request.send(client, number);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return System.nanoTime() - start;
    }

    @Override
    public void check(int repetition, Checksum checksum) throws IOException {
        for (Client client : clients) {
            JsonNode table = client.http.get(client.table).get("metadata");
            for (JsonNode snapshot : table.get("snapshots")) {
                List<String> values = Stream.of(
                                snapshot.get("snapshot-id"),
                                snapshot.at("/summary/total-records"),
                                table.get("current-snapshot-id"))
                        .map(JsonNode::asText)
                        .toList();
                checksum.addRow(values.size(), values::get);
            }
        }
    }

    @Override
    public OptionalDouble p99() {
        return nanos.stream()
                .sorted()
                .skip(nanos.size() * 99L / 100)
                .mapToDouble(time -> time / 1e9)
                .findFirst();
    }
}
