package dev.lakehouse.core.commit;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/** One attempt at an {@linkplain TableVersion#revise edit} that works on the metadata itself. Each step sees those before it. */
public final class Revision {
    private final TableVersion start;
    private final Draft draft;

    Revision(TableVersion start, Table edited) {
        this.start = start;
        this.draft = (Draft) ((BaseTable) edited).operations();
    }

    public TableIdentifier name() {
        return start.name();
    }

    public TableMetadata metadata() {
        return draft.current();
    }

    public Table table() {
        return draft.table();
    }

    /** Returns the table as it stands in this attempt, to be read. */
    public TableVersion version() {
        return start.at(metadata(), draft.io());
    }

    public void update(Consumer<TableMetadata.Builder> change) {
        draft.update(change);
    }

    /** Gives the table another's columns, layout and properties, and takes away its main branch. */
    public void replaceWith(TableMetadata other, Map<String, String> properties) {
        TableMetadata now = metadata();
        draft.commit(
                now, now.buildReplacement(other.schema(), other.spec(), other.sortOrder(), now.location(), properties));
    }

    /** Brings the properties that name columns into step with a schema that has just changed. */
    public void followColumns(Schema before) {
        ColumnProperties.follow(draft, before);
    }

    /** Makes a REST server check the schema and every ref. By itself, it checks only those that are set. */
    public void pin() {
        draft.pin();
    }

    /** Commits to the main branch files that exist already. */
    public void addSnapshot(FileChanges changes, Map<String, String> summary) {
        changes.commit(draft, SnapshotRef.MAIN_BRANCH, summary);
    }

    /** Commits to the main branch files that hold the same rows as those that they replace, which were read at a sequence number. */
    public void replaceFiles(FileChanges changes, long dataSequence) {
        changes.commitAsRewrite(draft, dataSequence);
    }

    /** Commits to the main branch manifests that list the same files as those that they replace. */
    public void replaceManifests(List<ManifestFile> removed, List<ManifestFile> added) {
        RewriteManifests rewrite = table().rewriteManifests().scanManifestsWith(CallingThread.EXECUTOR);
        removed.forEach(rewrite::deleteManifest);
        added.forEach(rewrite::addManifest);
        draft.signed(rewrite).commit();
    }

    /** Adds a snapshot without rows to a table that has no current one, and returns its id. No ref points to it yet. */
    public long addEmptySnapshot() {
        long id = draft.newSnapshotId();
        draft.reserveSnapshotId(id);
        draft.signed(table().newFastAppend())
                .stageOnly()
                .scanManifestsWith(CallingThread.EXECUTOR)
                .writeManifestsWith(CallingThread.EXECUTOR, 1)
                .commit();
        return id;
    }
}
