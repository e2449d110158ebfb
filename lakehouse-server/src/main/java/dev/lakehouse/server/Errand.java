package dev.lakehouse.server;

import dev.lakehouse.LakehouseException;
import dev.lakehouse.core.access.Guard;
import dev.lakehouse.core.commit.TableVersion;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.view.View;

/** What an engine may see and do through an {@link EngineCatalog}, for one piece of work. Several threads may call it. */
public interface Errand {
    Guard guard();

    Optional<TableVersion> table(TableIdentifier name);

    Optional<View> view(TableIdentifier name);

    /** Returns the properties with which the engine reaches the tables' files. */
    Map<String, String> storage();

    /** Returns how a table's scans have to be planned. */
    Scans scans(TableIdentifier table);

    TableMetadata commit(UpdateTableRequest change);

    /** Hears why a request was refused, which the engine's own error may not tell. */
    void refused(LakehouseException reason);

    /** What an engine's scans of a table are for. */
    enum Scans {
        /** It must lose no matching row. */
        QUERY,
        /** Likewise, and those rows are deleted or updated. */
        CHANGE,
        /** Likewise, and the other rows of their files are copied. */
        COPY,
        /** It chooses whole files, and missing one does no harm. */
        UPKEEP
    }
}
