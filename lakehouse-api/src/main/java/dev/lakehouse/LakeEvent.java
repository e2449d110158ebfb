package dev.lakehouse;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/** Something that has happened in this process, as a {@link LakeListener} hears it. No event holds a row or a filter. */
public sealed interface LakeEvent {
    /**
     * A table has a new, durable version. Appends that shared a commit share its event, and a transaction has one for each
     * table that it changed.
     *
     * @param snapshots those that the commit added, whose summaries count its rows and files. A change of schema adds none
     * @param duration how long it took to store the metadata and to move the pointer
     */
    record Committed(String table, List<Snapshot> snapshots, Duration duration) implements LakeEvent {}

    /** A {@linkplain TableQuality#check check} has found that a table breaks one of its rules. */
    record CheckFailed(String table, String rule, String detail) implements LakeEvent {}

    /** Another writer has got in first, and an attempt to commit is lost. */
    record CommitContended(String table) implements LakeEvent {}

    /**
     * Some {@link Rows} have begun to be read.
     *
     * @param id what pairs this with its {@link ScanEnded}, within one lakehouse
     * @param task what is read, such as {@code scan sales.orders} or {@code run a query}
     */
    record ScanStarted(long id, String task) implements LakeEvent {}

    /**
     * A read has reached its end, has failed or was closed.
     *
     * @param rows how many were handed over, which for a {@code count()} is none
     * @param bytes their size in memory
     */
    record ScanEnded(long id, String task, long rows, long bytes, Duration duration, boolean failed)
            implements LakeEvent {}

    /**
     * A worker has ended one attempt at a job.
     *
     * @param job how it stands now: a job that is to be tried again is queued
     */
    record JobRan(JobStatus job, Duration duration) implements LakeEvent {}

    /**
     * A {@link Pipeline} has begun work on a table. A query that is up to date needs none.
     *
     * @param sources the tables that its query reads
     */
    record StepStarted(UUID id, String pipeline, String table, List<String> sources) implements LakeEvent {}

    /**
     * That work has ended.
     *
     * @param result null if it failed
     */
    record StepEnded(StepStarted start, MaintenanceResult.Refreshed.@Nullable Step result) implements LakeEvent {}
}
