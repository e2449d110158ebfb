package dev.lakehouse.core.write;

import dev.lakehouse.core.commit.TableVersion;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;

/** Rows that a cluster computes, and that therefore need not pass through this process on their way into a table. */
public interface RemoteRows {
    /** Writes the rows into durable data files, and commits nothing. It writes none if their values need a conversion that only this library makes. */
    Optional<List<DataFile>> writeFiles(TableVersion table);
}
