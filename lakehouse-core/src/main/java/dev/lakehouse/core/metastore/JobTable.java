package dev.lakehouse.core.metastore;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.JobStatus;
import dev.lakehouse.JobTiming;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The job queue of one catalog. A job's {@code due_at} is when it may start or, while it runs, when its worker's lease ends. All
 * times are the database's, so that the workers' clocks need not agree.
 */
public final class JobTable implements JobBoard {
    private static final Duration HISTORY = Duration.ofDays(30);
    private static final String UNFINISHED = "state IN ('QUEUED', 'RUNNING')";
    private static final String THE_JOB = " WHERE catalog_name = ? AND job_id = CAST(? AS BIGINT)";

    /** A request may name a person whose rows it erases, so it is not kept. */
    private static final String ENDED = "ended_at = @now, request = NULL, claim = NULL";

    private final Database database;
    private final String catalog;

    /** A worker's right to run a job, for as long as the job carries the token. */
    public record Claim(long id, int attempt, Request request, String token) {}

    public JobTable(Database database, String catalog) {
        this.database = database;
        this.catalog = catalog;
    }

    @Override
    public long submit(Request request) {
        return database.writeAlone(database.signed(sql -> insert(sql, request)));
    }

    @Override
    public Instant now() {
        return requireNonNull(
                time(database.read(sql -> sql.column("SELECT @now")).get(0)));
    }

    @Override
    public OptionalLong submitUnless(Recent recent, Request request) {
        Sql.Work<Boolean> needless = sql -> !sql.column(
                        "SELECT job_id FROM $.lakehouse_jobs WHERE catalog_name = ? AND table_key = ? AND operation = ? AND (ended_at IS NULL OR ended_at >= CAST(? AS BIGINT) OR ended_at > @now - CAST(? AS BIGINT) OR (state = 'FAILED' AND ended_at > @now - CAST(? AS BIGINT))) LIMIT 1",
                        catalog,
                        request.tableKey(),
                        request.operation(),
                        String.valueOf(recent.lookedAt().toEpochMilli()),
                        millis(recent.interval()),
                        millis(recent.afterFailure()))
                .isEmpty();
        return database.read(needless)
                ? OptionalLong.empty()
                : database.writeAlone(
                        sql -> needless.run(sql) ? OptionalLong.empty() : OptionalLong.of(insert(sql, request)));
    }

    /** The last job of each kind on a table stays, since ids and intervals are counted from it. */
    private long insert(Sql sql, Request request) throws SQLException {
        String id = sql.column(
                        "SELECT COALESCE(MAX(job_id), 0) + 1 FROM $.lakehouse_jobs WHERE catalog_name = ?", catalog)
                .get(0);
        sql.update("""
                INSERT INTO $.lakehouse_jobs
                    (catalog_name, job_id, table_name, table_key, operation, request, state, attempts, submitted_at, due_at, cancelling)
                VALUES (?, CAST(? AS BIGINT), ?, ?, ?, ?, 'QUEUED', 0, @now, @now, 0)""", catalog, id, request.table(), request.tableKey(), request.operation(), request.json());
        sql.update(
                "DELETE FROM $.lakehouse_jobs WHERE catalog_name = ? AND table_key = ? AND operation = ? AND ended_at < @now - CAST(? AS BIGINT)",
                catalog,
                request.tableKey(),
                request.operation(),
                millis(HISTORY));
        return Long.parseLong(id);
    }

    public boolean hasUnfinished() {
        return !database.read(sql -> sql.column(
                        "SELECT job_id FROM $.lakehouse_jobs WHERE catalog_name = ? AND " + UNFINISHED + " LIMIT 1",
                        catalog))
                .isEmpty();
    }

    /** Takes the oldest job that is due and first in line for its table, unless {@code maxRunning} are running. */
    public Optional<Claim> claim(int maxRunning, JobTiming timing) {
        if (database.read(sql -> sql.column(
                        "SELECT job_id FROM $.lakehouse_jobs WHERE catalog_name = ? AND " + UNFINISHED
                                + " AND due_at <= @now LIMIT 1",
                        catalog))
                .isEmpty()) {
            return Optional.empty();
        }
        return database.writeAndForget(sql -> {
            takeFromSilentWorkers(sql, timing);
            if (sql.column("SELECT job_id FROM $.lakehouse_jobs WHERE catalog_name = ? AND state = 'RUNNING'", catalog)
                            .size()
                    >= maxRunning) {
                return Optional.empty();
            }
            List<List<String>> next = sql.rows("""
                    SELECT job_id, attempts, table_name, table_key, operation, request FROM $.lakehouse_jobs
                    WHERE catalog_name = ? AND state = 'QUEUED' AND due_at <= @now AND job_id IN (
                        SELECT MIN(job_id) FROM $.lakehouse_jobs
                        WHERE catalog_name = ? AND state IN ('QUEUED', 'RUNNING') GROUP BY table_key)
                    ORDER BY job_id LIMIT 1""", catalog, catalog);
            return next.isEmpty() ? Optional.empty() : Optional.of(start(sql, next.get(0), timing.lease()));
        });
    }

    private void takeFromSilentWorkers(Sql sql, JobTiming timing) throws SQLException {
        String silent =
                ", error = 'Its worker fell silent.' WHERE catalog_name = ? AND state = 'RUNNING' AND due_at <= @now";
        sql.update(
                "UPDATE $.lakehouse_jobs SET state = 'FAILED', " + ENDED + silent
                        + " AND cancelling = 0 AND attempts >= CAST(? AS INTEGER)",
                catalog,
                String.valueOf(timing.attempts()));
        sql.update("UPDATE $.lakehouse_jobs SET state = 'QUEUED', claim = NULL" + silent, catalog);
        endCancelled(sql);
    }

    private Claim start(Sql sql, List<String> job, Duration lease) throws SQLException {
        String token = UUID.randomUUID().toString();
        sql.update(
                "UPDATE $.lakehouse_jobs SET state = 'RUNNING', attempts = attempts + 1, started_at = @now, due_at = @now + CAST(? AS BIGINT), claim = ?"
                        + THE_JOB,
                millis(lease),
                token,
                catalog,
                job.get(0));
        return new Claim(
                Long.parseLong(job.get(0)),
                Integer.parseInt(job.get(1)) + 1,
                new Request(job.get(2), job.get(3), job.get(4), job.get(5)),
                token);
    }

    /** Extends a lease, and tells whether the job should go on: it has been neither cancelled nor taken over. */
    public boolean renew(Claim claim, Duration lease) {
        return database.write(sql -> set(sql, claim, "due_at = @now + CAST(? AS BIGINT)", millis(lease))
                && sql.column("SELECT cancelling FROM $.lakehouse_jobs" + THE_JOB, catalog, String.valueOf(claim.id()))
                        .contains("0"));
    }

    public void succeed(Claim claim, String result) {
        finishAttempt(claim, "state = 'SUCCEEDED', error = NULL, result = ?, " + ENDED, result);
    }

    public void fail(Claim claim, String error) {
        finishAttempt(claim, "state = 'FAILED', error = ?, " + ENDED, storable(error));
    }

    public void retry(Claim claim, String error, Duration pause) {
        finishAttempt(
                claim,
                "state = 'QUEUED', claim = NULL, error = ?, due_at = @now + CAST(? AS BIGINT)",
                storable(error),
                millis(pause));
    }

    /** Gives back a job that was stopped through no fault of its own. */
    public void release(Claim claim) {
        finishAttempt(claim, "state = 'QUEUED', claim = NULL, due_at = @now, attempts = attempts - 1 + cancelling");
    }

    private void finishAttempt(Claim claim, String assignments, String... values) {
        database.writeAndForget(sql -> set(sql, claim, assignments, values) && endCancelled(sql));
    }

    private boolean set(Sql sql, Claim claim, String assignments, String... values) throws SQLException {
        return sql.update(
                        "UPDATE $.lakehouse_jobs SET " + assignments + THE_JOB + " AND claim = ?",
                        Stream.concat(Stream.of(values), Stream.of(catalog, String.valueOf(claim.id()), claim.token()))
                                .toArray(String[]::new))
                == 1;
    }

    @Override
    public boolean cancel(long id) {
        return database.writeAndForget(sql -> {
            int found = sql.update(
                    "UPDATE $.lakehouse_jobs SET cancelling = 1" + THE_JOB + " AND " + UNFINISHED,
                    catalog,
                    String.valueOf(id));
            endCancelled(sql);
            return found == 1;
        });
    }

    private boolean endCancelled(Sql sql) throws SQLException {
        return sql.update(
                        "UPDATE $.lakehouse_jobs SET state = 'CANCELLED', " + ENDED
                                + " WHERE catalog_name = ? AND state = 'QUEUED' AND cancelling = 1",
                        catalog)
                > 0;
    }

    @Override
    public Optional<Entry> find(long id) {
        return select(THE_JOB, catalog, String.valueOf(id)).stream().findFirst();
    }

    @Override
    public List<Entry> list() {
        return select(" WHERE catalog_name = ? ORDER BY job_id", catalog);
    }

    /** A read-only lakehouse cannot add the table to a metastore that lacks it. */
    private List<Entry> select(String condition, String... values) {
        return database
                .read(sql ->
                        database.isReadOnly() && sql.columns("lakehouse_jobs").isEmpty()
                                ? List.<List<String>>of()
                                : sql.rows(
                                        "SELECT job_id, table_name, operation, state, attempts, submitted_at, started_at, ended_at, error, result, table_key FROM $.lakehouse_jobs"
                                                + condition,
                                        values))
                .stream()
                .map(row -> new Entry(
                        new JobStatus(
                                Long.parseLong(row.get(0)),
                                row.get(1),
                                row.get(2),
                                JobStatus.State.valueOf(row.get(3)),
                                Integer.parseInt(row.get(4)),
                                requireNonNull(time(row.get(5))),
                                time(row.get(6)),
                                time(row.get(7)),
                                row.get(8),
                                null),
                        row.get(9),
                        row.get(10)))
                .toList();
    }

    private static @Nullable Instant time(@Nullable String millis) {
        return millis == null ? null : Instant.ofEpochMilli(Long.parseLong(millis));
    }

    private static String millis(Duration duration) {
        return String.valueOf(Math.min(TimeUnit.MILLISECONDS.convert(duration), Long.MAX_VALUE / 2));
    }

    /** PostgreSQL's text cannot hold a zero. */
    private static String storable(String text) {
        return text.replace('\0', ' ');
    }
}
