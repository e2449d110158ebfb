package dev.lakehouse.cli;

import dev.lakehouse.Deployment;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeManifest;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.NotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The top command, and the lakehouse that all the others work on. */
@Command(
        name = "lakehouse",
        description = "Works with an Apache Iceberg lakehouse.",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Root.Version.class,
        subcommands = {
            ManifestCommands.Apply.class,
            ManifestCommands.Get.class,
            ManifestCommands.Delete.class,
            CheckCommand.class,
            TablesCommand.class,
            PlanCommand.class,
            LoadCommand.class,
            SqlCommand.class,
            MaintainCommand.class,
            JobsCommand.class,
            WorkerCommand.class,
            ServeCommand.class,
            PrincipalsCommand.class,
            GovernanceCommands.Rules.class,
            GovernanceCommands.SuggestTags.class,
            GovernanceCommands.Search.class,
            GovernanceCommands.Audit.class
        })
final class Root {
    private final Shell shell;

    @Option(
            names = "--lake",
            paramLabel = "PATH",
            scope = ScopeType.INHERIT,
            description = "A lakehouse's folder, or its manifest.")
    private @Nullable Path lake;

    Root(Shell shell) {
        this.shell = shell;
    }

    Shell shell() {
        return shell;
    }

    /** Takes a manifest that was named without {@code --lake}. */
    void use(Path manifest) {
        if (lake != null && !lake.equals(manifest)) {
            throw new InvalidInputException("Both " + lake + " and " + manifest + " were given. Name one lakehouse.");
        }
        lake = manifest;
        if (!Files.isRegularFile(path()) && !holdsLakehouse()) {
            throw new NotFoundException(
                    Files.isDirectory(manifest)
                            ? manifest + " is a folder with no lakehouse in it. Name a manifest's file."
                            : "There is no manifest at " + manifest + ".");
        }
    }

    /** Describes the lakehouse, which is created if it is absent. */
    Lakehouse.Builder builder() {
        return isManifest()
                ? Lakehouse.builder().manifest(LakeManifest.at(path()).variables(shell.variables()))
                : Lakehouse.builder().local(path());
    }

    /** Describes it for a command that ends too soon to run queued jobs. */
    Lakehouse.Builder briefly() {
        return builder().workers(0);
    }

    /** Describes it for a command that must not turn a mistyped folder or a manifest that was never applied into a new lakehouse. */
    Lakehouse.Builder existing() {
        refuseStrayFolder();
        if (isManifest()) {
            status();
        }
        return briefly();
    }

    Lakehouse.Builder forReading() {
        refuseStrayFolder();
        return isEmptyFolder() ? briefly() : briefly().readOnly();
    }

    /** Looks at the lakehouse read-only, since opening it for writing would set it up. It fails if there is no metastore. */
    Deployment.Status status() {
        refuseFolderWithoutLakehouse();
        try (Lakehouse reader = briefly().readOnly().build()) {
            return reader.deployment().status();
        }
    }

    /** Lets an empty folder pass, as one that was made to hold a lakehouse. */
    void refuseStrayFolder() {
        if (!isEmptyFolder()) {
            refuseFolderWithoutLakehouse();
        }
    }

    void refuseFolderWithoutLakehouse() {
        if (!isManifest() && !holdsLakehouse()) {
            throw new NotFoundException(
                    "There is no lakehouse in " + path() + ". The commands load, sql and serve create one.");
        }
    }

    private boolean holdsLakehouse() {
        return Files.exists(path().resolve("catalog.db"));
    }

    private boolean isManifest() {
        return Files.isRegularFile(path())
                || (!Files.exists(path()) && path().toString().matches("(?is).*\\.(ya?ml|json)"));
    }

    private boolean isEmptyFolder() {
        return Arrays.equals(path().toFile().list(), new String[0]);
    }

    private Path path() {
        if (lake == null || lake.toString().isEmpty()) {
            throw new InvalidInputException("Name the lakehouse with --lake, by its folder or its manifest.");
        } else if (lake.toString().matches("(?s)\\w{2,}:/.*")) {
            throw new InvalidInputException(
                    "--lake takes a folder or a manifest on this machine. For a bucket or a server, write a manifest.");
        }
        return lake;
    }

    /** Gives the version that the jar was built as. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "lakehouse "
                        + Objects.requireNonNullElse(
                                Root.class.getPackage().getImplementationVersion(), "(not built as a jar)")
            };
        }
    }
}
