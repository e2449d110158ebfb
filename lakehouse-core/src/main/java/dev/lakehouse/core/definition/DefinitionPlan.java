package dev.lakehouse.core.definition;

import dev.lakehouse.CommitConflictException;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.QualityRule;
import dev.lakehouse.Rule;
import dev.lakehouse.TableAlteration;
import dev.lakehouse.TableBuilder;
import dev.lakehouse.TablePlan;
import dev.lakehouse.core.config.Definition;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.rule.StoredRule;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The {@link TablePlan} of this library. It changes things only through the public API, so the caller's rights hold. */
public final class DefinitionPlan implements TablePlan {
    private final Lakehouse lake;
    private final Definition definition;
    private final Supplier<TableMetadata> latest;
    private final @Nullable TableMetadata basis;
    private final Difference difference;
    private final Steps steps;

    /** {@code latest} checks that the caller may see the table. */
    public DefinitionPlan(Lakehouse lake, Definition definition, Supplier<TableMetadata> latest) {
        this.lake = lake;
        this.definition = definition;
        this.latest = latest;
        this.basis = lake.tableExists(definition.name()) ? latest.get() : null;
        Difference found = new Difference(definition, basis);
        this.difference = found;
        this.steps = Failures.translating("plan " + definition.name(), () -> found.steps(lake::governance));
    }

    @Override
    public String table() {
        return definition.name();
    }

    @Override
    public List<Change> changes() {
        return List.copyOf(steps.changes);
    }

    @Override
    public void apply(String... consents) {
        DefinitionPlan now = new DefinitionPlan(lake, definition, latest);
        if (now.changes().isEmpty()) {
            return;
        } else if (!now.changes().equals(changes()) || !now.identity().equals(identity())) {
            throw stale();
        }
        List<String> given = List.of(consents);
        List<Change> refused = changes().stream()
                .filter(change ->
                        change.obstacle() != null || (change.consent() != null && !given.contains(change.consent())))
                .toList();
        if (!refused.isEmpty()) {
            throw new InvalidInputException("Nothing was changed in " + table()
                    + ". Correct the file or, where a change that can break readers or lose data is meant, allow it by the word that it needs:"
                    + lines(refused));
        }
        now.run();
    }

    /** The same words can mean another table, or another column that has taken a name. */
    private List<?> identity() {
        return basis == null
                ? List.of()
                : List.of(String.valueOf(basis.uuid()), basis.schema().asStruct());
    }

    private CommitConflictException stale() {
        return new CommitConflictException(
                "Table " + table() + " has changed since this plan was made, so nothing was applied. Plan again.");
    }

    private void run() {
        TableMetadata existing = basis;
        if (existing == null) {
            create();
        } else {
            lake.table(table()).transaction(table -> alter(table, existing));
        }
        if (!steps.rules.isEmpty()) {
            lake.table(table()).quality().set(steps.rules.toArray(QualityRule[]::new));
        }
        // Adding comes first, so that a column whose tag is replaced is never without a mask.
        if (!steps.addedTags.isEmpty()) {
            lake.governance().add(steps.addedTags.toArray(Rule[]::new));
        }
        if (!steps.removedTags.isEmpty()) {
            lake.governance().remove(steps.removedTags.toArray(Rule[]::new));
        }
    }

    private void create() {
        TableBuilder table = lake.newTable(table())
                .schema(difference.columns())
                .key(array(definition.key()))
                .partitionBy(array(definition.partitionBy()))
                .sortBy(array(definition.sortBy()));
        Optional.ofNullable(definition.formatVersion()).ifPresent(table::formatVersion);
        steps.properties.forEach(table::property);
        table.create();
    }

    private static String[] array(@Nullable List<String> texts) {
        return texts == null ? new String[0] : texts.toArray(String[]::new);
    }

    private void alter(LakeTable table, TableMetadata planned) {
        // Having read the schema, the transaction commits only if that stays the same.
        if (!table.schema().idToName().equals(planned.schema().idToName())) {
            throw stale();
        }
        // A rule has to go before its columns do, and quality() cannot join a transaction.
        steps.removedRules.forEach(name -> table.removeProperty(StoredRule.propertyOf(name)));
        if (!steps.alterations.isEmpty()) {
            TableAlteration alteration = table.alter();
            steps.alterations.forEach(call -> call.accept(alteration));
            alteration.commit();
        }
        steps.properties.forEach(table::setProperty);
    }

    private static String lines(List<Change> changes) {
        return changes.stream().map(change -> "\n  " + change).collect(Collectors.joining());
    }

    @Override
    public String toString() {
        return changes().isEmpty()
                ? "Table " + table() + " is as defined."
                : "Plan for " + table() + ":" + lines(changes());
    }
}
