package dev.lakehouse.core.lake;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Assignments;
import dev.lakehouse.Commit;
import dev.lakehouse.Filter;
import dev.lakehouse.Merge;
import dev.lakehouse.Rows;
import dev.lakehouse.TableWrites;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.change.Changing;
import dev.lakehouse.core.change.MergeBuilder;
import dev.lakehouse.core.change.MergeRows;
import dev.lakehouse.core.change.Overwrite;
import dev.lakehouse.core.change.Update;
import dev.lakehouse.core.commit.Advance;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.commit.Write;
import dev.lakehouse.core.commit.WriteId;
import dev.lakehouse.core.commit.WriteOptions;
import dev.lakehouse.core.write.Source;
import dev.lakehouse.core.write.Target;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link TableWrites} of this library. It only delegates. */
class EmbeddedWrites implements TableWrites {
    private final Parts parts;
    private final Supplier<TableVersion> versions;
    private final WriteOptions options;
    private final boolean addsColumns;

    EmbeddedWrites(Parts parts, Supplier<TableVersion> versions, WriteOptions options, boolean addsColumns) {
        this.parts = parts;
        this.versions = versions;
        this.options = options;
        this.addsColumns = addsColumns;
    }

    @Override
    public final TableWrites once(String writerId, long sequence) {
        return new EmbeddedWrites(parts, versions, options.with(new WriteId(writerId, sequence)), addsColumns);
    }

    @Override
    public final TableWrites advancing(String source, @Nullable String from, String to) {
        return new EmbeddedWrites(parts, versions, options.with(new Advance(source, from, to)), addsColumns);
    }

    @Override
    public final TableWrites toBranch(String branch) {
        return new EmbeddedWrites(
                parts,
                versions,
                new WriteOptions(requireNonNull(branch, "branch"), options.marks(), null),
                addsColumns);
    }

    @Override
    public final TableWrites addingColumns() {
        return new EmbeddedWrites(parts, versions, options, true);
    }

    @Override
    public final Commit append(Iterable<?> objects) {
        return write(Act.APPEND, Source.of(parts.rows(), objects), EmbeddedWrites::append);
    }

    @Override
    public final Commit append(Stream<?> objects) {
        return write(Act.APPEND, Source.of(parts.rows(), objects), EmbeddedWrites::append);
    }

    @Override
    public final Commit append(Rows rows) {
        return write(Act.APPEND, Source.of(parts.rows(), rows), EmbeddedWrites::append);
    }

    private static Commit append(Changing call, Source rows) {
        Target target = call.target();
        return target.table().append(Write.append(target.options(), target.write("append", rows)));
    }

    @Override
    public final Commit upsert(Iterable<?> objects, String... key) {
        return upsert(Source.of(parts.rows(), objects), key);
    }

    @Override
    public final Commit upsert(Stream<?> objects, String... key) {
        return upsert(Source.of(parts.rows(), objects), key);
    }

    @Override
    public final Commit upsert(Rows rows, String... key) {
        return upsert(Source.of(parts.rows(), rows), key);
    }

    private Commit upsert(Source source, String... key) {
        return write(Act.MERGE, source, (call, rows) -> MergeRows.upsert(call, rows, List.of(key)));
    }

    @Override
    public final Merge merge(Iterable<?> objects) {
        return new MergeBuilder(work -> write(Act.MERGE, Source.of(parts.rows(), objects), work));
    }

    @Override
    public final Merge merge(Stream<?> objects) {
        return new MergeBuilder(work -> write(Act.MERGE, Source.of(parts.rows(), objects), work));
    }

    @Override
    public final Merge merge(Rows rows) {
        return new MergeBuilder(work -> write(Act.MERGE, Source.of(parts.rows(), rows), work));
    }

    @Override
    public final Commit overwrite(Filter filter, Iterable<?> objects) {
        return overwrite(filter, Source.of(parts.rows(), objects));
    }

    @Override
    public final Commit overwrite(Filter filter, Stream<?> objects) {
        return overwrite(filter, Source.of(parts.rows(), objects));
    }

    @Override
    public final Commit overwrite(Filter filter, Rows rows) {
        return overwrite(filter, Source.of(parts.rows(), rows));
    }

    private Commit overwrite(Filter filter, Source source) {
        return write(Act.UPDATE, source, (call, rows) -> Overwrite.where(call, filter, rows));
    }

    @Override
    public final Commit overwritePartitions(Iterable<?> objects) {
        return write(Act.MERGE, Source.of(parts.rows(), objects), Overwrite::partitions);
    }

    @Override
    public final Commit overwritePartitions(Stream<?> objects) {
        return write(Act.MERGE, Source.of(parts.rows(), objects), Overwrite::partitions);
    }

    @Override
    public final Commit overwritePartitions(Rows rows) {
        return write(Act.MERGE, Source.of(parts.rows(), rows), Overwrite::partitions);
    }

    @Override
    public final Commit delete(Filter filter) {
        return change(Act.DELETE, table -> Overwrite.delete(call(table, options), filter));
    }

    @Override
    public final Commit update(Filter filter, Assignments assignments) {
        return change(Act.UPDATE, table -> Update.run(call(table, options), filter, assignments));
    }

    /** Returns the latest version, once the caller is known to be allowed the act. */
    final TableVersion open(Act act) {
        parts.checkOpen();
        return parts.guard().open(act, versions.get());
    }

    final TableVersion writable(Act act) {
        parts.checkWritable();
        return open(act);
    }

    private Commit write(Act act, Source source, BiFunction<Changing, Source, Commit> work) {
        try (source) {
            return change(
                    act,
                    table -> work.apply(
                            call(
                                    table,
                                    addsColumns
                                            ? new WriteOptions(
                                                    options.branch(),
                                                    options.marks(),
                                                    source.columns(table.metadata()
                                                            .schema()
                                                            .asStruct()))
                                            : options),
                            source));
        }
    }

    private Commit change(Act act, Function<TableVersion, Commit> work) {
        TableVersion table = writable(act);
        if (addsColumns) {
            parts.guard().open(Act.ALTER, table);
        }
        return table.replayOf(options).orElseGet(() -> work.apply(table));
    }

    private Changing call(TableVersion table, WriteOptions chosen) {
        return new Changing(parts.reads(), new Target(parts.writes(), table.with(chosen), chosen));
    }
}
