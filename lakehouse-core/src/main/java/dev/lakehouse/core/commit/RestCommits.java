package dev.lakehouse.core.commit;

import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;

/** Puts commits into the requests that one kind of REST catalog understands. */
interface RestCommits {
    /** Makes the requests that change no table, and returns the one that does. */
    Supplier<List<TableMetadata>> prepare(List<Directory.Update> updates);
}
