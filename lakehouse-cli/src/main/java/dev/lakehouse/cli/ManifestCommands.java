package dev.lakehouse.cli;

import dev.lakehouse.Deployment;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.NotFoundException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that treat a lakehouse as the resource that a manifest describes. */
abstract class ManifestCommands extends LakeCommand {
    @Parameters(paramLabel = "MANIFEST", arity = "0..1", description = "Stands for --lake.")
    private @Nullable Path manifest;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "MANIFEST",
            description = "Stands for --lake.")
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
            return named(root).forReading();
        }

        @Override
        void run(Lakehouse lake) {
            Deployment.Status status = lake.deployment().status();
            if (!status.isSetUp()) {
                throw new NotFoundException("This lakehouse has not been applied, or was deleted. Its metastore holds "
                        + status.tables() + " tables.");
            }
            print(status);
        }
    }

    @Command(
            name = "delete",
            description =
                    "Removes a lakehouse's jobs, principals and own record. Its tables stay, and apply brings them back.")
    static final class Delete extends ManifestCommands {
        @Option(names = "--purge", description = "Also deletes every table with its files, for good.")
        private boolean purge;

        @Override
        Lakehouse.Builder describe(Root root) {
            return named(root).existing();
        }

        @Override
        void run(Lakehouse lake) {
            Deployment deployment = lake.deployment();
            int tables = deployment.status().tables();
            if (purge) {
                deployment.purge();
            } else {
                deployment.delete();
            }
            out().println(
                            deployment.status().isSetUp()
                                    ? "A depot holds nothing of its own, so nothing was deleted."
                                    : "Deleted the lakehouse. Tables " + (purge ? "purged: " : "kept: ") + tables
                                            + ".");
        }
    }
}
