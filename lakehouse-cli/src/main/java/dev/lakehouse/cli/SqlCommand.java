package dev.lakehouse.cli;

import dev.lakehouse.Compute;
import dev.lakehouse.Lakehouse;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Runs one SQL statement, and prints its rows.")
final class SqlCommand extends LakeCommand {
    @Parameters(paramLabel = "TEXT", description = "The statement, in quotes.")
    private String text = "";

    @Option(
            names = "--allow-reading",
            paramLabel = "FOLDER",
            description = "Lets functions such as read_csv reach the files in a folder.")
    private Path[] readable = {};

    @Mixin
    private Output output = new Output();

    @Override
    Lakehouse.Builder describe(Root root) {
        Compute.Embedded compute = Compute.embedded();
        for (Path folder : readable) {
            compute = compute.allowReading(folder);
        }
        return root.briefly().compute(compute);
    }

    @Override
    void run(Lakehouse lake) throws IOException {
        output.print(lake.sql(text), out());
    }
}
