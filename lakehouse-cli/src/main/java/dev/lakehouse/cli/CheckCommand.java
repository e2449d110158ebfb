package dev.lakehouse.cli;

import dev.lakehouse.Checkup;
import dev.lakehouse.Lakehouse;
import picocli.CommandLine.Command;

@Command(name = "check", description = "Tries the metastore and the storage, and says what is wrong.")
final class CheckCommand extends LakeCommand {
    @Override
    Lakehouse.Builder describe(Root root) {
        root.refuseFolderWithoutLakehouse();
        return root.briefly();
    }

    @Override
    void run(Lakehouse lake) {
        Checkup checkup = lake.check();
        checkup.orThrow();
        out().println(checkup);
    }
}
