package dev.lakehouse.server;

import dev.lakehouse.Securable;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.commit.SqlDirectory;
import dev.lakehouse.core.metastore.Identifiers;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.JsonUtil;

/** What a client has to know before it deletes files: whether a table was registered, and where the others lie. */
record OwnershipRoutes(Served lake) {
    List<Route> all() {
        SqlDirectory directory = lake.directory();
        return List.of(
                Route.ours("GET", "ownership", call -> {
                    call.guard().require(Act.LIST);
                    return Reply.of(Map.of(
                            "owned",
                            directory
                                    .ownership()
                                    .owns(call.requiredQuery("table-uuid"), call.requiredQuery("location"))));
                }),
                Route.ours("POST", "ownership", call -> {
                    TableIdentifier table = Identifiers.table(JsonUtil.getString("table", call.json()));
                    call.guard().require(Act.USE_ICEBERG, Securable.Kind.TABLE, table);
                    lake.tables().takeOwnership(table);
                    return Reply.NO_CONTENT;
                }),
                Route.ours(
                        "GET",
                        "neighbours",
                        call -> locations(
                                call,
                                () -> directory.metadataOfOthers(Identifiers.table(call.requiredQuery("table"))))),
                Route.ours("GET", "metastore-files", call -> locations(call, directory::ownFiles)));
    }

    /** They show the names of all tables. */
    private static Reply locations(Call call, Supplier<List<String>> locations) {
        call.guard().require(Act.MAINTAIN);
        return Reply.of(Map.of("locations", locations.get()));
    }
}
