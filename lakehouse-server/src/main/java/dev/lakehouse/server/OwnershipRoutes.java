package dev.lakehouse.server;

import dev.lakehouse.core.commit.SqlDirectory;
import dev.lakehouse.core.metastore.Identifiers;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.util.JsonUtil;

/** What a client has to know before it deletes files: whether a table was registered, and where the others lie. */
record OwnershipRoutes(Served lake) {
    List<Route> all() {
        SqlDirectory directory = lake.directory();
        return List.of(
                Route.ours(
                        "GET",
                        "ownership",
                        call -> Reply.of(Map.of(
                                "owned",
                                directory
                                        .ownership()
                                        .owns(call.requiredQuery("table-uuid"), call.requiredQuery("location"))))),
                Route.ours("POST", "ownership", call -> {
                    lake.tables().takeOwnership(Identifiers.table(JsonUtil.getString("table", call.json())));
                    return Reply.NO_CONTENT;
                }),
                Route.ours(
                        "GET",
                        "neighbours",
                        call -> locations(directory.metadataOfOthers(Identifiers.table(call.requiredQuery("table"))))),
                Route.ours("GET", "metastore-files", call -> locations(directory.ownFiles())));
    }

    private static Reply locations(List<String> locations) {
        return Reply.of(Map.of("locations", locations));
    }
}
