package dev.lakehouse.core.quality;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeEvent;
import dev.lakehouse.QualityRule;
import dev.lakehouse.Rows;
import dev.lakehouse.TableQuality;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.access.Guard;
import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.commit.Screened;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.commit.Tables;
import dev.lakehouse.core.mapping.JavaSchema;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.read.TableScan;
import dev.lakehouse.core.rows.ObjectRows;
import dev.lakehouse.core.rule.StoredRule;
import dev.lakehouse.core.write.Quarantine;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The {@link TableQuality} of this library.
 *
 * @param rows the table, for a caller who may know about all its rows
 */
public record Quality(
        Supplier<TableVersion> latest,
        Supplier<TableVersion> alterable,
        TableScan.Source rows,
        Tables tables,
        Guard guard)
        implements TableQuality {
    record Count(long snapshotId, Instant committedAt, String rule, long checkedRows, long failedRows) {}

    @Override
    public void set(QualityRule... rules) {
        TableVersion table = alterable.get();
        // Nothing is created for a rule that is then refused.
        properties(rules, table.metadata().schema());
        Stream.of(rules)
                .flatMap(rule -> rule instanceof QualityRule.Expectation expectation
                        ? Stream.ofNullable(expectation.quarantine())
                        : Stream.empty())
                .distinct()
                .forEach(name -> prepareQuarantine(Identifiers.table(name), table));
        table.revise(
                "set the quality rules of " + table.name(),
                revision -> revision.update(next ->
                        next.setProperties(properties(rules, revision.metadata().schema()))));
    }

    private static Map<String, String> properties(QualityRule[] rules, Schema schema) {
        Map<String, String> properties = new HashMap<>();
        for (QualityRule rule : rules) {
            if (properties.put(
                            StoredRule.propertyOf(rule.name()),
                            StoredRule.of(rule, schema).json().toString())
                    != null) {
                throw new InvalidInputException("Two rules have the name '" + rule.name() + "'.");
            }
        }
        return properties;
    }

    private void prepareQuarantine(TableIdentifier name, TableVersion source) {
        Schema columns = JavaSchema.of(Quarantine.Entry.class);
        TableVersion quarantine = tables.find(name)
                .map(existing -> guard.open(Act.COMMIT, guard.open(Act.ALTER, existing)))
                .orElseGet(() -> guard.creating(
                        tables.proposed(name, columns, PartitionSpec.unpartitioned(), SortOrder.unsorted(), Map.of())));
        if (name.equals(source.name())
                || columns.columns().stream()
                        .anyMatch(column -> quarantine.metadata().schema().findField(column.name()) == null)) {
            throw new InvalidInputException("Table " + name + " cannot be the quarantine of " + source.name()
                    + ". Name a new table, or another with the columns " + Names.of(columns.asStruct()) + ".");
        }
        quarantine.edit(
                "set up the quarantine " + name,
                table -> table.updateProperties()
                        .set(
                                Quarantine.consentFor(source.metadata()),
                                source.name().toString())
                        .commit());
    }

    @Override
    public boolean remove(String name) {
        TableVersion table = alterable.get();
        String property = StoredRule.propertyOf(name);
        table.edit(
                "remove a quality rule of " + table.name(),
                edited -> edited.updateProperties().remove(property).commit());
        return table.metadata().properties().containsKey(property);
    }

    @Override
    public List<QualityRule> rules() {
        TableMetadata table = latest.get().metadata();
        List<Schema> schemas = Stream.concat(Stream.of(table.schema()), table.schemas().stream())
                .toList();
        return StoredRule.all(table.properties()).stream()
                .map(rule -> rule.toRule(schemas))
                .toList();
    }

    @Override
    public Rows check() {
        List<Checks.Result> results =
                new Checks(rows, rows.latest().get(), tables.timeline().clock().instant()).run();
        results.stream()
                .filter(result -> !result.passed())
                .forEach(result -> rows.rows()
                        .events()
                        .tell(() -> new LakeEvent.CheckFailed(result.tableName(), result.rule(), result.detail())));
        return new ObjectRows(rows.rows(), JavaSchema.of(Checks.Result.class), results);
    }

    @Override
    public Rows counts() {
        List<Count> counts = new ArrayList<>();
        for (Snapshot snapshot : rows.latest().get().metadata().snapshots()) {
            Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
            new TreeMap<>(PropertyUtil.propertiesWithPrefix(summary, Screened.FAILED_PREFIX))
                    .forEach((rule, failed) -> counts.add(new Count(
                            snapshot.snapshotId(),
                            Instant.ofEpochMilli(snapshot.timestampMillis()),
                            rule,
                            PropertyUtil.propertyAsLong(summary, Screened.CHECKED, 0),
                            Long.parseLong(failed))));
        }
        return new ObjectRows(rows.rows(), JavaSchema.of(Count.class), counts);
    }

    @Override
    public String toString() {
        return "Quality of " + rows.name();
    }
}
