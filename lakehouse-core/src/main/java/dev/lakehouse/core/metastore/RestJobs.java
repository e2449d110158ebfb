package dev.lakehouse.core.metastore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.lakehouse.JobStatus;
import dev.lakehouse.NotFoundException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** The job queue of a Lakehouse server, and the JSON that both sides use for it. */
public final class RestJobs implements JobBoard {
    public static final String UNLESS_RECENT = "unless-recent";

    private final RestExtension server;

    public RestJobs(RestExtension server) {
        this.server = server;
    }

    @Override
    public Instant now() {
        return Instant.parse(server.get("time", Map.of()).path("now").asText());
    }

    @Override
    public long submit(Request request) {
        return server.post("jobs", toJson(request)).required("id").asLong();
    }

    @Override
    public OptionalLong submitUnless(Recent recent, Request request) {
        ObjectNode json = toJson(request);
        json.putObject(UNLESS_RECENT)
                .put("looked-at", recent.lookedAt().toString())
                .put("interval", recent.interval().toString())
                .put("after-failure", recent.afterFailure().toString());
        JsonNode job = server.post("jobs", json);
        return job.has("id") ? OptionalLong.of(job.get("id").asLong()) : OptionalLong.empty();
    }

    public static Recent recent(JsonNode json) {
        return new Recent(
                Instant.parse(JsonUtil.getString("looked-at", json)),
                Duration.parse(JsonUtil.getString("interval", json)),
                Duration.parse(JsonUtil.getString("after-failure", json)));
    }

    @Override
    public Optional<Entry> find(long id) {
        try {
            return Optional.of(entry(server.get("jobs/" + id, Map.of())));
        } catch (NotFoundException absent) {
            return Optional.empty();
        }
    }

    @Override
    public List<Entry> list() {
        return server.get("jobs", Map.of())
                .path("jobs")
                .valueStream()
                .map(RestJobs::entry)
                .toList();
    }

    @Override
    public boolean cancel(long id) {
        return server.post("jobs/" + id + "/cancel", RestExtension.object())
                .path("cancelled")
                .asBoolean();
    }

    private static ObjectNode toJson(Request request) {
        return RestExtension.object()
                .put("table", request.table())
                .put("table-uuid", request.tableKey())
                .put("operation", request.operation())
                .putRawValue("options", new RawValue(request.json()));
    }

    public static ObjectNode toJson(Entry entry) {
        JobStatus job = entry.status();
        return RestExtension.object()
                .put("id", job.id())
                .put("table", job.table())
                .put("operation", job.operation())
                .put("state", job.state().name())
                .put("attempts", job.attempts())
                .put("submitted-at", job.submittedAt().toString())
                .put("started-at", Objects.toString(job.startedAt(), null))
                .put("ended-at", Objects.toString(job.endedAt(), null))
                .put("table-uuid", entry.tableKey())
                .put("error", job.error())
                .set("result", entry.result() == null ? null : JsonUtil.parse(entry.result(), tree -> tree));
    }

    private static Entry entry(JsonNode json) {
        return new Entry(
                new JobStatus(
                        JsonUtil.getLong("id", json),
                        JsonUtil.getString("table", json),
                        JsonUtil.getString("operation", json),
                        JobStatus.State.valueOf(JsonUtil.getString("state", json)),
                        JsonUtil.getInt("attempts", json),
                        Instant.parse(JsonUtil.getString("submitted-at", json)),
                        time(json, "started-at"),
                        time(json, "ended-at"),
                        JsonUtil.getStringOrNull("error", json),
                        null),
                json.hasNonNull("result") ? json.get("result").toString() : null,
                JsonUtil.getString("table-uuid", json));
    }

    private static @Nullable Instant time(JsonNode json, String field) {
        return json.hasNonNull(field) ? Instant.parse(json.get(field).asText()) : null;
    }
}
