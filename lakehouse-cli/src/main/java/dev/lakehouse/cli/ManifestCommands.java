package dev.lakehouse.cli;

import dev.lakehouse.Deployment;
import dev.lakehouse.Lakehouse;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that treat a lakehouse as the resource that a manifest describes. */
abstract class ManifestCommands extends LakeCommand {
    @Parameters(paramLabel = "MANIFEST", arity = "0..1", description = "Stands for --lake, and has to exist.")
    private @Nullable Path manifest;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "MANIFEST",
            description = "Stands for --lake, and has to exist.")
    private @Nullable Path file;

    final Root named(Root root) {
        Stream.of(manifest, file).filter(Objects::nonNull).forEach(root::use);
        return root;
    }

    final void print(Deployment.Status status) {
        out().println("catalog: " + status.name());
        out().println("metastore: " + status.metastore());
        out().println("warehouse: " + status.warehouse());
        out().println("namespaces: " + status.namespaces());
        out().println("tables: " + status.tables());
        out().println("views: " + status.views());
    }

    @Command(
            name = "apply",
            description = "Sets a lakehouse up, or connects to a depot, and checks that it works. It can be repeated.")
    static final class Apply extends ManifestCommands {
        @Override
        Lakehouse.Builder describe(Root root) {
            return named(root).briefly();
        }

        @Override
        void run(Lakehouse lake) {
            lake.check().orThrow();
            print(lake.deployment().status());
        }
    }

    @Command(name = "get", description = "Shows where a lakehouse is and how much it holds.")
    static final class Get extends ManifestCommands {
        @Override
        Lakehouse.Builder describe(Root root) {
            named(root).refuseFolderWithoutLakehouse();
            return root.forReading();
        }

        @Override
        void run(Lakehouse lake) {
            print(lake.deployment().status().orThrow());
        }
    }

    @Command(
            name = "delete",
            description =
                    "Removes a lakehouse's jobs, principals and own record. Its tables stay, and apply brings them back.")
    static final class Delete extends ManifestCommands {
        @Option(
                names = "--purge",
                description = {
                    "Also drops every table, view and namespace, and deletes the tables' files for good.",
                    "It keeps files outside a table's folder, and those of a table that has gc.enabled=false or is registered and not owned. It names those tables."
                })
        private boolean purge;

        @Override
        Lakehouse.Builder describe(Root root) {
            Deployment.Status status = named(root).status();
            // The tables that an earlier delete kept can still be purged.
            if (!purge || status.isEmpty()) {
                status.orThrow();
            }
            return root.briefly();
        }

        @Override
        void run(Lakehouse lake) {
            Deployment deployment = lake.deployment();
            if (purge) {
                print(deployment.purge());
                return;
            }
            deployment.delete();
            Deployment.Status status = deployment.status();
            out().println(
                            status.isSetUp()
                                    ? "A depot holds nothing of its own, so nothing was deleted."
                                    : "Deleted the lakehouse. Tables kept: " + status.tables() + ".");
        }

        private void print(Deployment.Purged purged) {
            out().println("Deleted the lakehouse. Tables purged: "
                    + purged.tables().size() + ".");
            if (!purged.kept().isEmpty()) {
                out().println("Tables dropped with files kept: " + purged.kept().size() + ".");
            }
            for (Deployment.Kept kept : purged.kept()) {
                out().println("  " + kept.table() + " in " + kept.folder() + ": " + kept.reason());
            }
        }
    }
}
