package dev.lakehouse.cli;

import dev.lakehouse.Lakehouse;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "worker",
        description = "Runs queued jobs, and a manifest's automatic maintenance, until it is stopped.")
final class WorkerCommand extends LastingCommand {
    @Option(
            names = "--workers",
            paramLabel = "N",
            description = "How many jobs may run at once. The default is the manifest's, or 1.")
    private @Nullable Integer workers;

    @Override
    Lakehouse.Builder describeOnceLogging(Root root) {
        root.refuseStrayFolder();
        return with(root.builder(), workers, Lakehouse.Builder::workers);
    }

    @Override
    void run(Lakehouse lake) {
        lake.jobs().startWorkers();
        out().println("Running the jobs of " + lake + ".");
        awaitStop();
    }
}
