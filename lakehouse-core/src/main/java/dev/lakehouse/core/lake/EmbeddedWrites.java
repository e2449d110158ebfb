package dev.lakehouse.core.lake;

import dev.lakehouse.Commit;
import dev.lakehouse.Rows;
import dev.lakehouse.TableWrites;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.commit.WriteId;
import dev.lakehouse.core.write.Append;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link TableWrites} of this library. It only delegates. */
class EmbeddedWrites implements TableWrites {
    private final Parts parts;
    private final Supplier<TableVersion> versions;
    private final @Nullable WriteId id;

    EmbeddedWrites(Parts parts, Supplier<TableVersion> versions, @Nullable WriteId id) {
        this.parts = parts;
        this.versions = versions;
        this.id = id;
    }

    @Override
    public final Commit append(Iterable<?> objects) {
        return write(append -> append.objects(objects));
    }

    @Override
    public final Commit append(Stream<?> objects) {
        try (objects) {
            return write(append -> append.stream(objects));
        }
    }

    @Override
    public final Commit append(Rows rows) {
        return write(append -> append.rows(rows));
    }

    final TableVersion writable() {
        parts.checkWritable();
        return versions.get();
    }

    private Commit write(Function<Append, Commit> work) {
        TableVersion table = writable();
        return table.replayOf(id).orElseGet(() -> work.apply(new Append(parts.writes(), table, id)));
    }
}
