package dev.lakehouse.server;

import dev.lakehouse.core.metastore.RestExtension;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;

/** The versions that a client of this library has based a change on. The protocol's own requirements cover only parts of a table. */
record ExpectedVersions(List<String> tags) {
    static Optional<ExpectedVersions> of(Call call) {
        return call.header(RestExtension.VERSIONS).map(tags -> new ExpectedVersions(List.of(tags.split(","))));
    }

    boolean include(TableMetadata table) {
        return tags.contains(RestExtension.tagOf(table.metadataFileLocation()));
    }

    static CommitFailedException stale(TableIdentifier name) {
        return new CommitFailedException("Another writer has changed %s", name);
    }
}
