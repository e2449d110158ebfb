package dev.lakehouse.cli;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Job;
import dev.lakehouse.JobStatus;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.MaintenanceResult;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "jobs", description = "Lists the jobs, or shows, awaits or cancels one.")
final class JobsCommand extends LakeCommand {
    @Parameters(paramLabel = "ID", arity = "0..1", description = "The one job to show, with its result or error.")
    private @Nullable Long id;

    @Option(names = "--cancel", description = "Cancels that job.")
    private boolean cancel;

    @Option(names = "--wait", description = "Waits until a worker has ended that job, and fails if it has failed.")
    private boolean await;

    @Mixin
    private Output output = new Output();

    record Line(
            long id,
            String table,
            String operation,
            String state,
            int attempts,
            Instant submittedAt,
            @Nullable String outcome) {
        static Line of(JobStatus job) {
            return new Line(
                    job.id(),
                    job.table(),
                    job.operation(),
                    job.state().name(),
                    job.attempts(),
                    job.submittedAt(),
                    Objects.toString(job.result(), job.error()));
        }
    }

    @Override
    Lakehouse.Builder describe(Root root) {
        if (id == null && (cancel || await)) {
            throw new InvalidInputException("--cancel and --wait need the id of a job.");
        }
        return cancel ? root.existing() : root.forReading();
    }

    @Override
    void run(Lakehouse lake) throws IOException {
        if (id == null) {
            output.print(
                    lake.rows(
                            Line.class,
                            lake.jobs().list().stream().map(Line::of).toList()),
                    out());
            return;
        }
        Job<MaintenanceResult> job = lake.jobs().get(id);
        if (cancel && !job.cancel()) {
            throw new InvalidInputException("Job " + id + " has ended already.");
        } else if (await) {
            job.await();
        }
        output.printOne(lake.rows(Line.class, List.of(Line.of(job.status()))), out());
    }
}
