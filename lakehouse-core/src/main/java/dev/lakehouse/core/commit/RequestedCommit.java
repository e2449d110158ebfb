package dev.lakehouse.core.commit;

import dev.lakehouse.AlreadyExistsException;
import dev.lakehouse.CommitConflictException;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.metastore.Identifiers;
import java.util.List;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/** A commit that a client of the REST protocol asks for: requirements and updates, for one table or for several, all or none. */
public final class RequestedCommit {
    private final Tables tables;
    private final Committer committer;
    private final List<UpdateTableRequest> changes;
    private final Check check;

    /** Can stop each table's change, by throwing. It is asked again for each attempt. */
    public interface Check {
        /** Looks at a table that exists, before the change is so much as compared with it. */
        void before(UpdateTableRequest change, TableMetadata base);

        /** {@code base} is null for a new table. */
        void after(UpdateTableRequest change, @Nullable TableMetadata base, TableMetadata next);
    }

    RequestedCommit(Tables tables, Committer committer, List<UpdateTableRequest> changes, Check check) {
        this.tables = tables;
        this.committer = committer;
        this.changes = changes;
        this.check = check;
    }

    List<TableMetadata> run() {
        if (changes.stream().map(UpdateTableRequest::identifier).distinct().count() < changes.size()) {
            throw new InvalidInputException("A transaction can have only one change for each table.");
        }
        List<TableVersion> versions = changes.stream()
                .map(change -> creates(change) ? proposed(change) : tables.latest(change.identifier()))
                .toList();
        List<Draft> committed = committer.commit("commit to " + versions.get(0).name(), versions, drafts -> {
            for (int i = 0; i < drafts.size(); i++) {
                if (versions.get(i).exists()) {
                    Draft draft = drafts.get(i);
                    draft.commit(draft.current(), next(changes.get(i), draft.current()));
                }
            }
            return drafts;
        });
        return committed.stream().map(Draft::published).toList();
    }

    public static boolean creates(UpdateTableRequest change) {
        return change.requirements().stream().anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance);
    }

    private TableVersion proposed(UpdateTableRequest change) {
        if (change.requirements().size() > 1) {
            throw new InvalidInputException("A commit that creates a table can have no other requirement.");
        }
        TableIdentifier name = Identifiers.checkNew(change.identifier());
        if (tables.exists(name)) {
            throw new AlreadyExistsException("Requirement failed: table already exists: " + name);
        }
        return tables.proposed(name, next(change, null));
    }

    /** What the client got wrong is not thrown as a {@link CommitFailedException}, because another attempt here would not help. */
    private TableMetadata next(UpdateTableRequest change, @Nullable TableMetadata base) {
        try {
            if (base != null) {
                check.before(change, base);
            }
            change.requirements().forEach(requirement -> requirement.validate(base));
            TableMetadata next = apply(change.updates(), base);
            check.after(change, base, next);
            return next;
        } catch (CommitFailedException | RetryableValidationException stale) {
            throw new CommitConflictException(String.valueOf(stale.getMessage()), stale);
        }
    }

    private static TableMetadata apply(List<MetadataUpdate> updates, @Nullable TableMetadata base) {
        try {
            TableMetadata.Builder builder = base != null
                    ? TableMetadata.buildFrom(base)
                    : updates.stream()
                            .filter(MetadataUpdate.UpgradeFormatVersion.class::isInstance)
                            .map(update -> TableMetadata.buildFromEmpty(
                                    ((MetadataUpdate.UpgradeFormatVersion) update).formatVersion()))
                            .findFirst()
                            .orElseGet(TableMetadata::buildFromEmpty);
            updates.forEach(update -> update.applyTo(builder));
            TableMetadata next = builder.build();
            if (next == null) {
                throw new IllegalArgumentException("A new table needs a schema");
            } else if (base != null && base.uuid() != null && !base.uuid().equals(next.uuid())) {
                throw new IllegalArgumentException("A table keeps its UUID");
            }
            return next;
        } catch (RetryableValidationException stale) {
            throw stale;
        } catch (RuntimeException e) {
            throw new InvalidInputException("The updates cannot be applied: " + Failures.describe(e), e);
        }
    }
}
