package dev.lakehouse.cli;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.MaintenanceTask;
import dev.lakehouse.TableMaintenance;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "maintain",
        sortOptions = false,
        description = "Maintains tables. With no option it compacts them, which discards no history.")
final class MaintainCommand extends LakeCommand {
    @Parameters(paramLabel = "TABLE", description = "The default is every table.")
    private List<String> tables = new ArrayList<>();

    @Option(names = "--compact", description = "Merges small files, and applies deletes.")
    private boolean compact;

    @Option(names = "--rewrite-manifests", description = "Merges manifests.")
    private boolean rewriteManifests;

    @Option(
            names = "--expire-snapshots",
            paramLabel = "AGE",
            description = "Forgets the snapshots that are older than a time such as 7d, and deletes their files.")
    private @Nullable Duration expireSnapshots;

    @Option(
            names = "--remove-orphans",
            description = "Deletes the files that nothing refers to, once they are three days old.")
    private boolean removeOrphans;

    @Option(names = "--submit", description = "Queues the work as jobs, and does not wait for them.")
    private boolean submit;

    @Option(names = "--dry-run", description = "Says what would be deleted, and changes nothing.")
    private boolean dryRun;

    @Override
    Lakehouse.Builder describe(Root root) {
        return root.existing();
    }

    @Override
    void run(Lakehouse lake) {
        for (String table : tables.isEmpty() ? lake.tables() : tables) {
            TableMaintenance maintenance = lake.table(table).maintenance();
            tasks(maintenance).forEach((name, task) -> out().println(table + " " + name + ": " + outcome(task)));
        }
    }

    private Map<String, MaintenanceTask<?>> tasks(TableMaintenance table) {
        Map<String, MaintenanceTask<?>> tasks = new LinkedHashMap<>();
        if (compact || !(rewriteManifests || expireSnapshots != null || removeOrphans)) {
            tasks.put("compact", table.compact());
        }
        if (rewriteManifests) {
            tasks.put("rewrite-manifests", table.rewriteManifests());
        }
        if (expireSnapshots != null) {
            tasks.put("expire-snapshots", table.expireSnapshots().olderThan(expireSnapshots));
        }
        if (removeOrphans) {
            tasks.put("remove-orphans", table.removeOrphans());
        }
        return tasks;
    }

    private Object outcome(MaintenanceTask<?> task) {
        if (dryRun) {
            return task instanceof MaintenanceTask.Deleting<?> deleting ? "would give " + deleting.dryRun() : "not run";
        }
        return submit ? "job " + task.submit().id() : task.run();
    }
}
