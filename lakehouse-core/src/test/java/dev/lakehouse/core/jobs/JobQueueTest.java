package dev.lakehouse.core.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lakehouse.CancelledException;
import dev.lakehouse.Filter;
import dev.lakehouse.Job;
import dev.lakehouse.JobStatus;
import dev.lakehouse.JobStatus.State;
import dev.lakehouse.JobTiming;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.MaintenancePolicy;
import dev.lakehouse.MaintenanceResult;
import dev.lakehouse.MaintenanceResult.Compacted;
import dev.lakehouse.MaintenanceResult.Copied;
import dev.lakehouse.MaintenanceResult.FilesAdded;
import dev.lakehouse.MaintenanceResult.FilesRemoved;
import dev.lakehouse.MaintenanceResult.RowsDeleted;
import dev.lakehouse.MaintenanceResult.Statistics;
import dev.lakehouse.MaintenanceResult.Verified;
import dev.lakehouse.MaintenanceTask;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.ProgressListener;
import dev.lakehouse.TableMaintenance;
import dev.lakehouse.core.Site;
import dev.lakehouse.core.filter.FilterJson;
import dev.lakehouse.core.metastore.Database;
import dev.lakehouse.core.metastore.JobBoard;
import dev.lakehouse.core.metastore.JobTable;
import dev.lakehouse.core.model.Dice;
import dev.lakehouse.core.storage.LocalPaths;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(120)
class JobQueueTest {
    private static final JobTiming QUICK = JobTiming.defaults()
            .retryPause(Duration.ofMillis(20))
            .lease(Duration.ofSeconds(3))
            .checkInterval(Duration.ofMillis(30));

    @TempDir
    Path folder;

    private final List<Lakehouse> opened = new ArrayList<>();
    private Site site;

    record Item(long id, String name, Instant at) {}

    @BeforeEach
    void useSqlite() {
        site = Site.Kind.SQLITE.in(folder);
    }

    @AfterEach
    void closeAll() {
        opened.forEach(Lakehouse::close);
    }

    private Lakehouse open(UnaryOperator<Lakehouse.Builder> settings) {
        opened.add(settings.apply(site.builder().jobTiming(QUICK)).build());
        return opened.get(opened.size() - 1);
    }

    /** Makes a table of small files, each with a row that is as many days old as its id. */
    private static LakeTable table(Lakehouse lake, String name, int files) {
        LakeTable table = lake.newTable(name)
                .schema(Item.class)
                .partitionBy("truncate(1000, id)")
                .create();
        LongStream.range(0, files)
                .forEach(id -> table.append(
                        List.of(new Item(id, "item " + id, Instant.now().minus(Duration.ofDays(id))))));
        return table;
    }

    /** Runs something on a worker's thread, in the middle of each compaction. */
    private static ProgressListener duringCompaction(Runnable work) {
        return progress -> {
            if (progress.task().startsWith("compact") && !progress.finished()) {
                work.run();
            }
        };
    }

    private static void hangUntilInterrupted() {
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
        }
    }

    private static void awaitThat(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }

    @ParameterizedTest
    @EnumSource
    void everyOperationRunsAsAJobInAnotherLakehouseInOrder(Site.Kind kind) throws IOException {
        site = kind.in(folder);
        Lakehouse submitter = open(builder -> builder.workers(0));
        LakeTable table = table(submitter, "a.items", 6);
        Path file = Files.copy(
                LocalPaths.pathOf(
                        table.scan().select("_file").list(String.class).get(0)),
                folder.resolve("more.parquet"));
        TableMaintenance maintenance = table.maintenance();
        List<Job<?>> jobs = Stream.<MaintenanceTask<?>>of(
                        maintenance.addFiles(file),
                        maintenance.rewriteManifests(),
                        maintenance
                                .compact()
                                .where("id < ?", 3)
                                .zOrderBy("id", "at")
                                .targetFileSize(1 << 20),
                        maintenance.retain("at", Duration.ofHours(108)),
                        maintenance.erase("name = ?", "item 1"),
                        maintenance.rewriteDeletes(),
                        maintenance.computeStatistics("id"),
                        maintenance.computePartitionStatistics(),
                        maintenance.expireSnapshots().olderThan(Instant.now().plusSeconds(600)),
                        maintenance.removeOrphans(),
                        maintenance.verify(),
                        maintenance.copyTo(folder.resolve("copy").toString()),
                        maintenance.purge())
                .<Job<?>>map(MaintenanceTask::submit)
                .toList();
        assertThat(jobs.get(0).await(Duration.ofMillis(30))).isEmpty();
        assertThat(submitter.jobs().list()).allMatch(job -> job.state() == State.QUEUED && job.attempts() == 0);

        Lakehouse worker = open(UnaryOperator.identity());
        jobs.forEach(Job::await);

        List<JobStatus> ended = worker.jobs().list();
        assertThat(ended)
                .extracting(JobStatus::operation)
                .containsExactly(
                        "addFiles",
                        "rewriteManifests",
                        "compact",
                        "retain",
                        "erase",
                        "rewriteDeletes",
                        "computeStatistics",
                        "computePartitionStatistics",
                        "expireSnapshots",
                        "removeOrphans",
                        "verify",
                        "copyTo",
                        "purge");
        assertThat(ended).extracting(JobStatus::startedAt).isSorted();
        assertThat(ended).allMatch(job -> job.attempts() == 1 && job.table().equals("a.items") && job.error() == null);
        assertThat(ended.get(0).result()).isEqualTo(new FilesAdded(1, 1, 0));
        assertThat(((Compacted) ended.get(2).result()).filesRemoved()).isEqualTo(4);
        assertThat(ended.get(3).result()).isEqualTo(new RowsDeleted(1));
        assertThat(((Statistics) worker.jobs().get(jobs.get(6).id()).await()).distinctValues())
                .isEqualTo(Map.of("id", 4L));
        assertThat(worker.tables()).isEmpty();
        assertThat(worker.registerTable("a.copy", ((Copied) ended.get(11).result()).metadataLocation())
                        .scan()
                        .select("id")
                        .list(Long.class))
                .containsExactlyInAnyOrder(0L, 0L, 2L, 3L, 4L);
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, 1", "SQLITE, 3", "POSTGRES, 3"})
    void neverTwoJobsRunOnOneTableNorMoreThanThereAreWorkers(Site.Kind kind, int workers) {
        site = kind.in(folder);
        Lakehouse submitter = open(builder -> builder.workers(0));
        List<LakeTable> tables = Stream.of("a.a", "a.b", "a.c", "a.d")
                .map(name -> table(submitter, name, 1))
                .toList();
        List<Job<Compacted>> jobs = IntStream.range(0, 12)
                .mapToObj(job ->
                        tables.get(job / 3).maintenance().compact().sortBy("id").submit())
                .toList();
        Set<String> busy = ConcurrentHashMap.newKeySet();
        Queue<Integer> atOnce = new ConcurrentLinkedQueue<>();
        ProgressListener watcher = progress -> {
            if (!progress.finished()) {
                atOnce.add(busy.add(progress.task()) ? busy.size() : Integer.MAX_VALUE);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
                busy.remove(progress.task());
            }
        };

        IntStream.range(0, 3)
                .forEach(process -> open(builder -> builder.workers(workers).progress(watcher)));
        jobs.forEach(Job::await);

        assertThat(atOnce).hasSize(12);
        assertThat(Collections.max(atOnce)).isBetween(Math.min(2, workers), workers);
    }

    @Test
    void aFailureIsRetriedAfterGrowingPausesUntilTheAttemptsAreUsedUp() {
        List<Long> starts = new CopyOnWriteArrayList<>();
        Lakehouse lake = open(builder -> builder.jobTiming(
                        QUICK.attempts(3).retryPause(Duration.ofMillis(300)).lease(Duration.ofMillis(1200)))
                .progress(duringCompaction(() -> {
                    starts.add(System.nanoTime());
                    if (starts.size() != 5) {
                        throw new IllegalStateException("Failure " + starts.size());
                    }
                })));
        MaintenanceTask<Compacted> compaction =
                table(lake, "a.items", 1).maintenance().compact().sortBy("id");

        Job<Compacted> failing = compaction.submit();
        assertThatThrownBy(failing::await)
                .isInstanceOf(LakehouseException.class)
                .hasMessageContaining("attempt 3")
                .hasMessageContaining("Failure 3");
        assertThat(failing.status().state()).isEqualTo(State.FAILED);
        assertThat(Duration.ofNanos(starts.get(2) - starts.get(1))).isGreaterThan(Duration.ofMillis(590));

        Job<Compacted> recovering = compaction.submit();
        assertThat(recovering.await().commits()).isOne();
        assertThat(recovering.status())
                .extracting(JobStatus::attempts, JobStatus::error)
                .containsExactly(2, null);
    }

    @Test
    void aJobNeverTouchesANamesakeOfItsTableAndIsNotRetriedInVain() {
        Lakehouse lake = open(builder -> builder.workers(0));
        Job<FilesRemoved> purge =
                table(lake, "a.items", 1).maintenance().purge().submit();
        lake.renameTable("a.items", "a.old");
        table(lake, "a.items", 1);

        open(UnaryOperator.identity());

        assertThatThrownBy(purge::await).hasMessageContaining("attempt 1").hasMessageContaining("dropped or renamed");
        assertThat(lake.tables()).containsExactly("a.items", "a.old");
        assertThatThrownBy(() -> lake.jobs().get(2)).isInstanceOf(NotFoundException.class);
    }

    @ParameterizedTest
    @EnumSource
    void aJobIsCancelledFromAnywhereWhetherItWaitsOrRuns(Site.Kind kind) {
        site = kind.in(folder);
        open(builder -> builder.workers(1).progress(duringCompaction(JobQueueTest::hangUntilInterrupted)));
        LakeTable table = table(open(builder -> builder.workers(0)), "a.items", 2);
        Job<Compacted> running = table.maintenance().compact().submit();
        Job<FilesRemoved> waiting = table.maintenance().purge().submit();
        Job<Verified> last = table.maintenance().verify().submit();
        awaitThat(() -> running.status().state() == State.RUNNING);

        assertThat(waiting.cancel() && running.cancel()).isTrue();

        assertThatThrownBy(running::await).isInstanceOf(CancelledException.class);
        assertThat(waiting.status())
                .extracting(JobStatus::state, JobStatus::attempts)
                .containsExactly(State.CANCELLED, 0);
        assertThat(last.await().isSound()).isTrue();
        assertThat(last.cancel()).isFalse();
        assertThat(table.snapshots()).hasSize(2);
    }

    @Test
    void closingGivesTheRunningJobBackAndEndsEveryThread() {
        Lakehouse first = open(builder -> builder.automaticMaintenance(MaintenancePolicy.none())
                .progress(duringCompaction(JobQueueTest::hangUntilInterrupted)));
        Job<Compacted> job = table(first, "a.items", 2).maintenance().compact().submit();
        awaitThat(() -> job.status().state() == State.RUNNING);

        first.close();

        assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .noneMatch(name -> name.matches("lakehouse-(job|maintenance).*"));
        Job<MaintenanceResult> resumed = open(UnaryOperator.identity()).jobs().get(job.id());
        assertThat(resumed.await()).isInstanceOf(Compacted.class);
        assertThat(resumed.status().attempts()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void aSilentWorkerLosesItsJobAndALiveOneKeepsIt(Site.Kind kind) {
        site = kind.in(folder);
        Lakehouse lake = open(builder -> builder.workers(0));
        Job<Compacted> job = table(lake, "a.items", 2).maintenance().compact().submit();
        JobTiming brief = QUICK.lease(Duration.ofSeconds(1));
        try (Database database = Database.open(site.metastore(), false)) {
            JobTable queue = new JobTable(database, "lakehouse");
            JobTable.Claim silent = queue.claim(1, brief).orElseThrow();
            ProgressListener slow = duringCompaction(() -> {
                awaitThat(() -> !queue.renew(silent, brief.lease()));
                queue.fail(silent, "It wakes up too late.");
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1500));
            });
            open(builder -> builder.workers(2).jobTiming(brief).progress(slow));
            open(builder -> builder.workers(2).jobTiming(brief).progress(slow));

            assertThat(job.await().filesRemoved()).isEqualTo(2);
        }
        assertThat(job.status().attempts()).isEqualTo(2);
    }

    @Test
    void automaticMaintenanceFollowsTheLakehousesPolicyOrATablesOwn() {
        Lakehouse setUp = open(UnaryOperator.identity());
        LakeTable general = table(setUp, "a.general", 12);
        LakeTable exempt = table(setUp, "a.exempt", 6);
        exempt.maintenance().setPolicy(MaintenancePolicy.none());
        LakeTable retaining = table(setUp, "a.retaining", 6);
        retaining.maintenance().setPolicy(MaintenancePolicy.none().retain("at", Duration.ofHours(60)));
        retaining.alter().renameColumn("at", "seen_at").commit();
        LakeTable cautious = table(setUp, "a.cautious", 4);
        cautious.setProperty("history.expire.max-snapshot-age-ms", "3600000");
        LakeTable registered = setUp.registerTable(
                "a.registered",
                table(open(builder -> builder.local(folder.resolve("other"))), "a.t", 6)
                        .metadataLocation());

        IntStream.range(0, 2)
                .forEach(process -> open(builder -> builder.automaticMaintenance(MaintenancePolicy.defaults()
                        .expireAfter(Duration.ofMillis(1))
                        .keepLast(3))));
        awaitThat(() -> general.snapshots().size() == 3
                && general.maintenance().health().dataFiles() == 1
                && retaining.scan().count() == 3
                && setUp.jobs().list().stream()
                                .filter(job ->
                                        job.operation().equals("removeOrphans") && job.state() == State.SUCCEEDED)
                                .count()
                        == 2);

        assertThat(general.scan().count()).isEqualTo(12);
        assertThat(List.of(exempt, cautious, registered))
                .extracting(table -> table.snapshots().size())
                .containsExactly(6, 4, 6);
        assertThat(setUp.jobs().list())
                .filteredOn(job -> !job.operation().equals("expireSnapshots"))
                .extracting(job -> job.table() + " " + job.operation())
                .containsExactlyInAnyOrder(
                        "a.general compact",
                        "a.general removeOrphans",
                        "a.cautious removeOrphans",
                        "a.retaining retain");
        assertThat(retaining.maintenance().policy())
                .contains(MaintenancePolicy.none().retain("seen_at", Duration.ofHours(60)));
        retaining.maintenance().removePolicy();
        assertThat(retaining.maintenance().policy()).isEmpty();
    }

    @Test
    void aLakehouseThatWasAskedForNothingStartsNoWorker() {
        table(open(UnaryOperator.identity()), "a.items", 6);

        assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .noneMatch(name -> name.matches("lakehouse-(job|maintenance).*"));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aStoredFilterChoosesTheSameRows(long seed) {
        Dice dice = new Dice(seed);
        List<Object> values = Arrays.asList(
                null,
                0.1f,
                0.1,
                -0.0,
                Double.NaN,
                new BigDecimal("1E+2"),
                "it's ? \0",
                true,
                UUID.randomUUID(),
                Instant.EPOCH.minusNanos(1000),
                ZonedDateTime.parse("2021-10-31T02:30+01:00[Europe/Warsaw]"),
                LocalDate.MIN,
                LocalTime.NOON,
                LocalDateTime.MAX,
                Filter.col("other"));
        Filter filter = new Filter.Comparison(
                        "a \"b\"", dice.pick(List.of(Filter.Operator.values())), dice.pick(values))
                .or(Filter.col("select").in(values).not())
                .and(Filter.col("c").isNull())
                .and(Filter.col("d").like("50\\%_"));

        assertThat(FilterJson.read(FilterJson.write(filter))).isEqualTo(filter);
        assertThat(FilterJson.read(
                        FilterJson.write(Filter.sql("a in (?) and b = ?", List.of(1, 2L), new byte[] {0, -1}))))
                .hasToString("a in (1, 2) and b = X'00ff'");
    }

    static LongStream seeds() {
        return Dice.seeds(5);
    }

    @ParameterizedTest
    @CsvSource({"1", "0"})
    void theFilterOfAnEndedJobIsInNoFileOfSqlite(int workers) throws IOException {
        LakeTable table = table(open(builder -> builder.workers(workers)), "a.items", 1);
        Job<?> job = table.maintenance().erase("name = ?", "zelda".repeat(2000)).submit();
        if (workers > 0) {
            job.await();
        } else {
            job.cancel();
        }
        closeAll();

        for (String name : List.of("catalog.db", "catalog.db-journal")) {
            assertThat(Files.readString(folder.resolve(name), StandardCharsets.ISO_8859_1)
                            .contains("zelda"))
                    .as(name)
                    .isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void workThatEndedWhileATableWasLookedAtIsNotQueuedAgain(Site.Kind kind) {
        site = kind.in(folder);
        open(builder -> builder.workers(0));
        try (Database database = Database.open(site.metastore(), false)) {
            JobTable jobs = new JobTable(database, "lakehouse");
            JobBoard.Request request = new JobBoard.Request("a.items", "key", "compact", "{}");
            Instant lookedAt = jobs.now();
            jobs.cancel(jobs.submit(request));

            assertThat(jobs.submitUnless(new JobBoard.Recent(lookedAt, Duration.ZERO, Duration.ZERO), request)
                            .isPresent())
                    .isFalse();
            assertThat(jobs.submitUnless(
                                    new JobBoard.Recent(jobs.now().plusMillis(1), Duration.ZERO, Duration.ZERO),
                                    request)
                            .isPresent())
                    .isTrue();
        }
    }

    @Test
    void aRegisteredTableIsCompactedOnceItIsOwned() {
        Lakehouse lake = open(UnaryOperator.identity());
        LakeTable registered = lake.registerTable(
                "a.registered",
                table(open(builder -> builder.local(folder.resolve("other"))), "a.t", 5)
                        .metadataLocation());
        table(lake, "z.last", 0);
        open(Lakehouse.Builder::automaticMaintenance);
        awaitThat(() -> lake.jobs().list().stream().anyMatch(job -> job.state() == State.SUCCEEDED));

        registered.takeOwnership();

        awaitThat(() -> registered.maintenance().health().dataFiles() == 1);
    }
}
