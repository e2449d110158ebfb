package dev.lakehouse.core.commit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakehouse.InvalidInputException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** Puts snapshots on the lakehouse's clock. Iceberg knows only the system's, so any other means editing what it has made. */
public record Timeline(Clock clock) {
    static final Timeline SYSTEM = new Timeline(Clock.systemUTC());

    private static final String TIME = "timestamp-ms";

    public boolean isSystem() {
        return clock.equals(Clock.system(clock.getZone()));
    }

    /** Dates what a version has added to its base, which is null for a new table. */
    TableMetadata stamp(@Nullable TableMetadata base, TableMetadata next) {
        if (isSystem() || next.snapshots().isEmpty()) {
            return next;
        }
        long now = clock.millis();
        Set<List<Long>> logged = Stream.ofNullable(base)
                .flatMap(table -> table.snapshotLog().stream())
                .map(entry -> List.of(entry.snapshotId(), entry.timestampMillis()))
                .collect(Collectors.toSet());
        JsonNode json = toJson(next);
        List<ObjectNode> added = new ArrayList<>();
        for (JsonNode snapshot : json.path("snapshots")) {
            if (base == null || base.snapshot(snapshot.path("snapshot-id").asLong()) == null) {
                added.add((ObjectNode) snapshot);
            }
        }
        for (JsonNode entry : json.path("snapshot-log")) {
            if (!logged.contains(
                    List.of(entry.path("snapshot-id").asLong(), entry.path(TIME).asLong()))) {
                added.add((ObjectNode) entry);
            }
        }
        if (added.isEmpty()) {
            return next;
        } else if (now > System.currentTimeMillis() || (base != null && now < lastCommit(base))) {
            // Iceberg itself checks only the main branch, and only to within a minute.
            throw new InvalidInputException(
                    "The lakehouse's clock shows " + Instant.ofEpochMilli(now)
                            + ". Iceberg takes no commit from before the table's last one, or from the future. Nothing was committed.");
        }
        added.forEach(entry -> entry.put(TIME, now));
        return TableMetadataParser.fromJson(json);
    }

    private static long lastCommit(TableMetadata table) {
        return LongStream.concat(
                        table.snapshots().stream().mapToLong(Snapshot::timestampMillis),
                        table.snapshotLog().stream().mapToLong(HistoryEntry::timestampMillis))
                .max()
                .orElse(Long.MIN_VALUE);
    }

    /** Returns by how many milliseconds the system's clock is ahead. */
    public long lag() {
        return isSystem() ? 0 : System.currentTimeMillis() - clock.millis();
    }

    /** Returns a table whose snapshots are later by some milliseconds, to which Iceberg's own rules about age can be applied. */
    public static TableMetadata delayed(TableMetadata table, long millis) {
        if (millis == 0) {
            return table;
        }
        JsonNode json = toJson(table);
        json.path("snapshots")
                .forEach(snapshot ->
                        ((ObjectNode) snapshot).put(TIME, snapshot.path(TIME).asLong() + millis));
        return TableMetadataParser.fromJson(table.metadataFileLocation(), json);
    }

    private static JsonNode toJson(TableMetadata table) {
        return JsonUtil.parse(TableMetadataParser.toJson(table), tree -> tree);
    }
}
