package dev.lakehouse.core.pipeline;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import dev.lakehouse.core.commit.Advance;
import dev.lakehouse.core.commit.TableVersion;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a table's rows were made from. It is stored as JSON, in a position that moves with each refresh.
 *
 * @param refresh tells this refresh from all others
 * @param recipe a digest of all that decides the rows, apart from the rows of the sources
 * @param snapshots by the key of each source table, the snapshot that was read, or {@link #NO_SNAPSHOT}
 * @param exact false if later snapshots may have been read
 * @param base the table's own snapshot when the refresh set out
 */
record Provenance(String refresh, String recipe, Map<String, Long> snapshots, boolean exact, long base) {
    static final long NO_SNAPSHOT = -1;

    /** What cannot be read counts as absent, which only costs a recomputation. */
    static Optional<Provenance> of(TableMetadata table) {
        return position(table).flatMap(json -> {
            try {
                return Optional.ofNullable(JsonUtil.mapper()
                        .readerFor(Provenance.class)
                        .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
                        .readValue(json));
            } catch (JsonProcessingException e) {
                return Optional.empty();
            }
        });
    }

    static Optional<String> position(TableMetadata table) {
        return Advance.positionIn(Advance.PIPELINE, table.properties());
    }

    static long snapshotOf(TableVersion table) {
        Snapshot current = table.metadata().currentSnapshot();
        return current == null ? NO_SNAPSHOT : current.snapshotId();
    }

    String json() {
        return JsonUtil.mapper().valueToTree(this).toString();
    }

    /** Tells whether a table is known to hold just the rows that this refresh meant it to: nothing else wrote during it, or since. */
    boolean isIntact(TableMetadata table) {
        Snapshot current = table.currentSnapshot();
        Snapshot written = table.snapshot(pastRewrites(current == null ? null : current.snapshotId(), table));
        return written != null
                && Advance.isReachedBy(written, position(table).orElseThrow())
                && pastRewrites(written.parentId(), table) == base;
    }

    /** Goes back from a snapshot until one changes rows, has expired or is the base. */
    private long pastRewrites(@Nullable Long from, TableMetadata table) {
        long id = Objects.requireNonNullElse(from, NO_SNAPSHOT);
        for (Snapshot snapshot = table.snapshot(id);
                id != base && snapshot != null && DataOperations.REPLACE.equals(snapshot.operation());
                snapshot = table.snapshot(id)) {
            id = Objects.requireNonNullElse(snapshot.parentId(), NO_SNAPSHOT);
        }
        return id;
    }
}
