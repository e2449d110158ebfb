package dev.lakehouse.core.maintenance.policy;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.MaintenancePolicy;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.maintenance.cleanup.ExpireSnapshots;
import dev.lakehouse.core.maintenance.cleanup.RemoveOrphans;
import dev.lakehouse.core.maintenance.cleanup.Territory;
import dev.lakehouse.core.maintenance.retention.Retain;
import dev.lakehouse.core.maintenance.rewrite.Compact;
import dev.lakehouse.core.maintenance.rewrite.RewriteDeletes;
import dev.lakehouse.core.maintenance.rewrite.RewriteManifests;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** Keeps a table's own policy in its properties, and works out what a policy asks for. */
public final class Policies {
    private static final String PREFIX = "lakehouse.maintenance.";
    private static final String COMPACT = PREFIX + "compact";
    private static final String SNAPSHOT_AGE = PREFIX + "snapshot-age";
    private static final String SNAPSHOTS_KEPT = PREFIX + "snapshots-kept";
    private static final String ORPHAN_INTERVAL = PREFIX + "orphan-interval";

    /** An id, so that retention follows its column through a rename and never passes to a namesake. */
    private static final String RETENTION_FIELD = PREFIX + "retention-field-id";

    private static final String RETENTION_AGE = PREFIX + "retention-age";

    /** Work that has an age is repeated no more often than so many times in that age. */
    private static final int RUNS_PER_AGE = 100;

    /** An operation that is due, unless one of its kind has ended within the interval. */
    public record Due(Operation<?> operation, Duration interval) {}

    private Policies() {}

    /** Tells whether setting a property can make maintenance delete rows. */
    public static boolean deletesRows(String property) {
        return property.equals(RETENTION_FIELD) || property.equals(RETENTION_AGE);
    }

    public static Optional<MaintenancePolicy> read(TableMetadata table) {
        if (!table.properties().containsKey(COMPACT)) {
            return Optional.empty();
        }
        MaintenancePolicy policy = new MaintenancePolicy(
                table.propertyAsBoolean(COMPACT, false),
                duration(table, SNAPSHOT_AGE),
                table.propertyAsInt(SNAPSHOTS_KEPT, MaintenancePolicy.defaults().snapshotsKept()),
                duration(table, ORPHAN_INTERVAL),
                null);
        String column = table.schema().findColumnName(table.propertyAsInt(RETENTION_FIELD, -1));
        Duration age = duration(table, RETENTION_AGE);
        return Optional.of(column == null || age == null ? policy : policy.retain(column, age));
    }

    private static @Nullable Duration duration(TableMetadata table, String key) {
        String text = table.properties().get(key);
        try {
            return text == null ? null : Duration.parse(text);
        } catch (DateTimeParseException e) {
            throw new InvalidInputException(
                    "The table property " + key + " is " + Display.brief(text)
                            + ", and has to be a duration such as P7D.",
                    e);
        }
    }

    /** Null removes the policy. */
    public static void write(Subject subject, @Nullable MaintenancePolicy policy) {
        subject.table()
                .revise("set the maintenance policy of " + subject.table().name(), revision -> {
                    Map<String, String> set =
                            policy == null ? Map.of() : properties(policy, subject.at(revision.version()));
                    Set<String> unset = revision.metadata().properties().keySet().stream()
                            .filter(key -> key.startsWith(PREFIX) && !set.containsKey(key))
                            .collect(Collectors.toSet());
                    revision.update(next -> next.removeProperties(unset).setProperties(set));
                });
    }

    private static Map<String, String> properties(MaintenancePolicy policy, Subject subject) {
        Map<String, String> properties = new HashMap<>(Map.of(
                COMPACT, String.valueOf(policy.compacts()), SNAPSHOTS_KEPT, String.valueOf(policy.snapshotsKept())));
        Optional.ofNullable(policy.snapshotAge()).ifPresent(age -> properties.put(SNAPSHOT_AGE, age.toString()));
        Optional.ofNullable(policy.orphanInterval())
                .ifPresent(interval -> properties.put(ORPHAN_INTERVAL, interval.toString()));
        MaintenancePolicy.Retention retention = policy.retention();
        if (retention != null) {
            new Retain(retention.timeColumn(), retention.age()).check(subject);
            properties.put(
                    RETENTION_FIELD,
                    String.valueOf(Names.field(subject.metadata().schema().asStruct(), retention.timeColumn())
                            .fieldId()));
            properties.put(RETENTION_AGE, retention.age().toString());
        }
        return properties;
    }

    static Optional<ExpireSnapshots> expiry(Subject subject, MaintenancePolicy policy) {
        return ExpireSnapshots.by(policy, subject.metadata())
                .filter(any -> subject.metadata().propertyAsBoolean(TableProperties.GC_ENABLED, true));
    }

    /**
     * Returns what a table that this catalog owns needs now, in order.
     *
     * @param changed whether the table has had a commit since its health was last found good
     */
    public static List<Due> due(Subject subject, MaintenancePolicy general, boolean changed) {
        MaintenancePolicy policy = read(subject.metadata()).orElse(general);
        List<Due> due = new ArrayList<>();
        MaintenancePolicy.Retention retention = policy.retention();
        if (retention != null) {
            due.add(new Due(
                    new Retain(retention.timeColumn(), retention.age()),
                    Collections.min(List.of(retention.age().dividedBy(RUNS_PER_AGE), Duration.ofDays(1)))));
        }
        Map<String, Operation<?>> remedies = Map.of(
                Health.COMPACT,
                Compact.DEFAULT.worthwhile().inSteps(),
                Health.REWRITE_DELETES,
                new RewriteDeletes(),
                Health.REWRITE_MANIFESTS,
                new RewriteManifests());
        if (policy.compacts() && changed) {
            Health.of(subject).advice().stream()
                    .map(advice -> remedies.get(advice.operation()))
                    .filter(Objects::nonNull)
                    .forEach(remedy -> due.add(new Due(remedy, Duration.ZERO)));
        }
        expiry(subject, policy)
                .filter(expiry -> expiry.count(subject) > 0)
                .ifPresent(expiry ->
                        due.add(new Due(expiry, requireNonNull(expiry.age()).dividedBy(RUNS_PER_AGE))));
        if (policy.orphanInterval() != null && Territory.refusal(subject).isEmpty()) {
            due.add(new Due(RemoveOrphans.DEFAULT, policy.orphanInterval()));
        }
        return due;
    }
}
