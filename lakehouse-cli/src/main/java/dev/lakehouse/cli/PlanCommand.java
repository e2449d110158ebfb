package dev.lakehouse.cli;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.TablePlan;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "plan", sortOptions = false, description = "Shows how a table differs from its definition in a file.")
final class PlanCommand extends LakeCommand {
    @Parameters(paramLabel = "FILE", description = "YAML, or an Avro schema that ends in .avsc.")
    private Path file = Path.of("");

    @Option(names = "--apply", description = "Makes the changes too.")
    private boolean apply;

    @Option(
            names = "--allow",
            paramLabel = "WORD",
            description = "Allows a change by the word that it needs, such as drop:fax.")
    private String[] consents = {};

    @Override
    Lakehouse.Builder describe(Root root) {
        return apply ? root.briefly() : root.forReading();
    }

    @Override
    void run(Lakehouse lake) {
        TablePlan plan = lake.planTable(file);
        out().println(plan);
        if (apply && !plan.changes().isEmpty()) {
            plan.apply(consents);
            out().println("Applied.");
        }
    }
}
