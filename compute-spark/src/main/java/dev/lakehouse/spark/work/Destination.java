package dev.lakehouse.spark.work;

import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.server.Errand;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** The table that a piece of work writes. Its {@link Access} calls it from one thread at a time. */
public interface Destination {
    TableVersion current();

    Errand.Scans scans();

    TableMetadata commit(UpdateTableRequest change);
}
