package dev.lakehouse.core.lake;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.AlreadyExistsException;
import dev.lakehouse.Commit;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Rows;
import dev.lakehouse.TableBuilder;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.access.Guard;
import dev.lakehouse.core.column.SupportedTypes;
import dev.lakehouse.core.column.TableKeys;
import dev.lakehouse.core.commit.ReservedNames;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.commit.WriteOptions;
import dev.lakehouse.core.evolve.TableChecks;
import dev.lakehouse.core.mapping.JavaSchema;
import dev.lakehouse.core.partition.Terms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Collects the description of a table, and creates it. */
final class NewTable implements TableBuilder {
    private static final Set<String> FORMAT_VERSIONS = Set.of("2", "3");

    private final Parts parts;
    private final TableIdentifier name;
    private final Map<String, String> properties = new HashMap<>();
    private @Nullable Schema columns;
    private List<String> key = List.of();
    private List<String> partitionTerms = List.of();
    private List<String> sortTerms = List.of();

    NewTable(Parts parts, TableIdentifier name) {
        this.parts = parts;
        this.name = name;
    }

    @Override
    public TableBuilder schema(Class<?> type) {
        return schema(JavaSchema.of(type));
    }

    @Override
    public TableBuilder schema(Schema schema) {
        columns = requireNonNull(schema, "schema");
        return this;
    }

    @Override
    public TableBuilder key(String... names) {
        key = List.of(names);
        return this;
    }

    @Override
    public TableBuilder partitionBy(String... terms) {
        partitionTerms = List.of(terms);
        return this;
    }

    @Override
    public TableBuilder sortBy(String... terms) {
        sortTerms = List.of(terms);
        return this;
    }

    @Override
    public TableBuilder property(String property, String value) {
        if (property.equals(TableProperties.FORMAT_VERSION) && !FORMAT_VERSIONS.contains(value)) {
            throw new UnsupportedFeatureException(
                    "Iceberg format version " + value + " cannot be created. Use 2 or 3.");
        }
        properties.put(property, requireNonNull(value, "value"));
        return this;
    }

    @Override
    public TableBuilder formatVersion(int version) {
        return property(TableProperties.FORMAT_VERSION, String.valueOf(version));
    }

    @Override
    public LakeTable create() {
        parts.checkWritable();
        parts.guard().creating(proposed(columns)).edit("create " + name, table -> {});
        return EmbeddedTable.of(parts, name);
    }

    @Override
    public Commit createFrom(Rows rows) {
        parts.checkWritable();
        if (parts.tables().exists(name)) {
            throw new AlreadyExistsException("Table already exists: " + name + ".");
        }
        return fill(parts.guard().creating(proposed(columnsOr(rows))), rows);
    }

    @Override
    public Commit createOrReplaceFrom(Rows rows) {
        parts.checkWritable();
        if (!parts.tables().exists(name)) {
            return createFrom(rows);
        }
        if (parts.tables().latest(name).metadata().formatVersion() >= 3) {
            properties.putIfAbsent(TableProperties.FORMAT_VERSION, "3");
        }
        TableMetadata wanted = proposed(columnsOr(rows)).metadata();
        AtomicReference<Commit> commit = new AtomicReference<>();
        parts.transaction(transaction -> {
            TableVersion table =
                    parts.guard().open(Act.MERGE, parts.guard().open(Act.ALTER, transaction.version(name)));
            parts.guard().checkProperties(properties.keySet());
            // The rows may come from this very table, and then a commit in between must not be lost.
            table.read(TableMetadata::refs);
            table.revise("replace " + name, revision -> {
                revision.replaceWith(wanted, properties);
                parts.guard()
                        .checkReplacement(
                                name, table.metadata(), revision.metadata().schema());
            });
            commit.set(fill(transaction.version(name), rows));
        });
        return requireNonNull(commit.get());
    }

    private Schema columnsOr(Rows rows) {
        return columns != null ? columns : rows.schema();
    }

    private Commit fill(TableVersion table, Rows rows) {
        // The caller has been checked, and may be the owner of a table that does not exist yet.
        return new EmbeddedWrites(
                        parts.guardedBy(Guard.ofApplication(null, parts.guard().name())),
                        () -> table,
                        WriteOptions.PLAIN,
                        false)
                .append(rows);
    }

    @Override
    public LakeTable createIfAbsent() {
        Schema wanted = proposed(columns).metadata().schema();
        if (!parts.tables().exists(name)) {
            try {
                return create();
            } catch (AlreadyExistsException createdMeanwhile) {
                // Another writer made the table, so that one is checked.
            }
        }
        LakeTable existing = EmbeddedTable.of(parts, name);
        List<String> differences = SchemaDifferences.between(wanted, existing.schema());
        if (!differences.isEmpty()) {
            throw new AlreadyExistsException(
                    "Table " + name + " exists already, and does not suit the schema that was asked for:\n  "
                            + String.join("\n  ", differences));
        }
        return existing;
    }

    private TableVersion proposed(@Nullable Schema given) {
        if (given == null || given.columns().isEmpty()) {
            throw new InvalidInputException(
                    "Table " + name + " needs columns. Call schema(...) with a record class or an Iceberg Schema.");
        }
        SupportedTypes.check(given.columns());
        given.columns().forEach(column -> ReservedNames.check(column.name()));
        return parts.call("create " + name, () -> {
            Schema schema = key.isEmpty() ? given : TableKeys.withKey(given, key);
            if (!properties.getOrDefault(TableProperties.FORMAT_VERSION, "2").equals("3")) {
                TableChecks.checkVersion2(name, schema);
            }
            TableVersion table = parts.tables()
                    .proposed(
                            name,
                            schema,
                            Terms.partitionSpec(schema, partitionTerms),
                            Terms.sortOrder(schema, sortTerms),
                            properties);
            TableChecks.check(table.draft());
            return table;
        });
    }
}
