package dev.lakehouse.server;

import dev.lakehouse.AlreadyExistsException;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.commit.MetadataFiles;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.commit.Tables;
import dev.lakehouse.core.metastore.Pointers;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.ReportMetricsRequest;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** The protocol's tables, but for commits and scans. */
record TableRoutes(Served lake, TableReplies replies, MeterRegistry meters) {
    List<Route> all() {
        return List.of(
                Route.of(
                        Endpoint.V1_LIST_TABLES,
                        call -> Page.ofNames(lake.catalog().listTables(call.namespace()), call)),
                Route.of(Endpoint.V1_LOAD_TABLE, this::load),
                Route.check(Endpoint.V1_TABLE_EXISTS, this::require),
                Route.of(Endpoint.V1_CREATE_TABLE, this::create)
                        .replaying((call, outcome) ->
                                call.body(CreateTableRequest.class).stageCreate()
                                        ? create(call)
                                        : created(call, outcome)),
                Route.of(Endpoint.V1_REGISTER_TABLE, this::register).replaying(this::created),
                Route.change(
                        Endpoint.V1_RENAME_TABLE,
                        call -> CatalogHandlers.renameTable(lake.catalog(), call.body(RenameTableRequest.class))),
                Route.change(Endpoint.V1_DELETE_TABLE, this::drop),
                Route.check(Endpoint.V1_REPORT_METRICS, this::report));
    }

    private Reply load(Call call) {
        SnapshotMode mode = switch (call.query("snapshots").orElse("all").toLowerCase(Locale.ROOT)) {
            case "all" -> SnapshotMode.ALL;
            case "refs" -> SnapshotMode.REFS;
            default -> throw new InvalidInputException("The query parameter 'snapshots' has to be all or refs.");
        };
        return replies.load(call, mode);
    }

    private void require(Call call) {
        if (!lake.directory().exists(call.table())) {
            throw Pointers.Kind.TABLE.missing(call.table());
        }
    }

    private Reply create(Call call) {
        CreateTableRequest request = call.body(CreateTableRequest.class);
        TableIdentifier name = lake.newName(call.namespace(), request.name());
        lake.confinement().checkNew(name, new Confinement.Places(request.location(), request.properties()));
        if (!request.stageCreate()) {
            return replies.of(
                    name,
                    Errors.building(() -> CatalogHandlers.createTable(lake.catalog(), name.namespace(), request))
                            .tableMetadata());
        }
        // Iceberg's handler leaves the catalog's defaults out of a staged table.
        CreateTableRequest withDefaults = CreateTableRequest.builder()
                .withName(request.name())
                .withLocation(request.location())
                .withSchema(request.schema())
                .withPartitionSpec(request.spec())
                .withWriteOrder(request.writeOrder())
                .setProperties(RESTUtil.merge(Tables.DEFAULT_PROPERTIES, request.properties()))
                .build();
        LoadTableResponse staged =
                Errors.building(() -> CatalogHandlers.stageTableCreate(lake.catalog(), name.namespace(), withDefaults));
        MetadataFiles.checkVersion(staged.tableMetadata());
        return Reply.of(staged);
    }

    private Reply created(Call call, @Nullable String written) {
        return replies.again(TableIdentifier.of(call.namespace(), JsonUtil.getString("name", call.json())), written);
    }

    private Reply register(Call call) {
        RegisterTableRequest request = call.body(RegisterTableRequest.class);
        TableIdentifier name = lake.newName(call.namespace(), request.name());
        Optional<TableVersion> replaced = lake.tables().find(name);
        if (replaced.isPresent() && !request.overwrite()) {
            throw new AlreadyExistsException("Table already exists: " + name);
        }
        TableMetadata table = lake.confinement().read(request.metadataLocation(), TableMetadataParser::read);
        lake.confinement().checkRegistered(name, table);
        if (replaced.isPresent()) {
            lake.directory().registerOver(replaced.get(), table);
        } else {
            lake.directory().register(name, request.metadataLocation());
        }
        return replies.of(name, table);
    }

    private void drop(Call call) {
        TableIdentifier name = call.table();
        Optional<ExpectedVersions> expected = ExpectedVersions.of(call);
        if (expected.isPresent()) {
            TableMetadata table = lake.tables().latest(name).metadata();
            if (!expected.get().include(table) || !lake.directory().dropAt(name, table)) {
                throw ExpectedVersions.stale(name);
            }
        } else if (call.flag("purgeRequested")) {
            CatalogHandlers.purgeTable(lake.catalog(), name);
        } else {
            CatalogHandlers.dropTable(lake.catalog(), name);
        }
    }

    /** The table need not exist: a report also comes for one that is only staged. */
    private void report(Call call) {
        ReportMetricsRequest report = call.body(ReportMetricsRequest.class);
        meters.counter(
                        "lakehouse.server.reports",
                        "type",
                        report.reportType().name().toLowerCase(Locale.ROOT))
                .increment();
    }
}
