package dev.lakehouse.cli;

import dev.lakehouse.Lakehouse;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "tables", description = "Lists the tables, one on each line.")
final class TablesCommand extends LakeCommand {
    @Option(names = "--views", description = "Lists the views instead.")
    private boolean views;

    @Override
    Lakehouse.Builder describe(Root root) {
        return root.forReading();
    }

    @Override
    void run(Lakehouse lake) {
        (views ? lake.views() : lake.tables()).forEach(out()::println);
    }
}
