package dev.lakehouse.spark.maintenance;

import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.server.Errand;
import dev.lakehouse.spark.text.SparkText;
import dev.lakehouse.spark.work.Access;
import dev.lakehouse.spark.work.Commits;
import dev.lakehouse.spark.work.Lease;
import dev.lakehouse.spark.work.Sessions;
import dev.lakehouse.spark.work.Written;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;

/** Runs statements about the one table that is being maintained. */
record ProcedureCalls(Sessions sessions, Subject subject) {
    String table() {
        return SparkText.path(Access.workingName(subject.table().name()));
    }

    /** Returns a call. {@code arguments} are named, and in SQL. */
    String call(String procedure, Map<String, String> arguments) {
        return new TreeMap<>(arguments)
                .entrySet().stream()
                        .map(argument -> ", " + SparkText.name(argument.getKey()) + " => " + argument.getValue())
                        .collect(Collectors.joining(
                                "", "CALL system." + procedure + "(table => " + SparkText.text(table()), ")"));
    }

    Commits newCommits(BiPredicate<TableMetadata, TableMetadata> allowed) {
        return new Commits(subject.tables(), subject.table(), Errand.Scans.UPKEEP, allowed);
    }

    /** Returns a lease in which the table can be read, and not changed. */
    Lease lend() {
        return lend(newCommits((before, after) -> false));
    }

    private Lease lend(Commits commits) {
        return sessions.lend(Access.toNothing(subject.io()).writing(commits), null);
    }

    /** See {@link Commits#settle}. */
    boolean run(Commits commits, boolean inSteps, String call) {
        return commits.settle(inSteps, () -> {
            try (Lease lease = lend(commits)) {
                lease.run(call);
            }
        });
    }

    /** Runs a call that rewrites files, and hands over what it has committed even if it then fails. */
    void rewrite(boolean inSteps, String call, List<Written> done) {
        Access.cleared(subject);
        Commits commits = newCommits((before, after) -> true);
        try {
            run(commits, inSteps, call);
        } finally {
            done.addAll(commits.written());
        }
    }
}
