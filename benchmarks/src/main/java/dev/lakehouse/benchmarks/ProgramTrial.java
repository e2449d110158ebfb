package dev.lakehouse.benchmarks;

import dev.lakehouse.benchmarks.data.Checksum;
import dev.lakehouse.benchmarks.trial.Folders;
import dev.lakehouse.benchmarks.trial.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A whole process, from launch to exit, on an empty folder. Its answer is the lines that start with "row". */
final class ProgramTrial implements Trial {
    private final List<String> command;
    private final Path folder;
    private List<String> rows = List.of();

    ProgramTrial(List<String> command, Path folder) {
        this.command = command;
        this.folder = folder;
    }

    @Override
    public void prepare() throws IOException {
        Folders.empty(folder);
    }

    @Override
    public long run(int repetition) throws IOException, InterruptedException {
        rows = Processes.output(command, folder.toString())
                .lines()
                .filter(line -> line.startsWith("row "))
                .toList();
        return rows.size();
    }

    @Override
    public void check(int repetition, Checksum checksum) {
        rows.forEach(row -> checksum.addRow(1, column -> row));
    }
}
