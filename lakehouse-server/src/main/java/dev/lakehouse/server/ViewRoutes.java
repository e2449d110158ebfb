package dev.lakehouse.server;

import dev.lakehouse.AlreadyExistsException;
import java.util.List;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ImmutableLoadViewResponse;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.jspecify.annotations.Nullable;

/** The protocol's views. */
record ViewRoutes(Served lake) {
    List<Route> all() {
        ViewCatalog catalog = lake.views();
        return List.of(
                Route.of(Endpoint.V1_LIST_VIEWS, call -> Page.ofNames(catalog.listViews(call.namespace()), call)),
                Route.of(Endpoint.V1_LOAD_VIEW, call -> load(call.view())),
                Route.check(Endpoint.V1_VIEW_EXISTS, call -> CatalogHandlers.viewExists(catalog, call.view())),
                Route.of(Endpoint.V1_CREATE_VIEW, this::create).replaying(this::again),
                Route.of(Endpoint.V1_REGISTER_VIEW, this::register).replaying(this::again),
                Route.of(Endpoint.V1_UPDATE_VIEW, this::update).replaying(this::again),
                Route.change(
                        Endpoint.V1_RENAME_VIEW,
                        call -> CatalogHandlers.renameView(catalog, call.body(RenameTableRequest.class))),
                Route.change(Endpoint.V1_DELETE_VIEW, call -> CatalogHandlers.dropView(catalog, call.view())));
    }

    private Reply load(TableIdentifier name) {
        return Reply.of(CatalogHandlers.loadView(lake.views(), name));
    }

    /** Only an update can have changed nothing, and so have written no file. */
    private Reply again(Call call, @Nullable String written) {
        return written == null
                ? load(call.view())
                : Reply.of(ImmutableLoadViewResponse.builder()
                        .metadata(ViewMetadataParser.read(lake.tables().io().newInputFile(written)))
                        .metadataLocation(written)
                        .build());
    }

    private Reply create(Call call) {
        CreateViewRequest request = call.body(CreateViewRequest.class);
        TableIdentifier name = lake.newName(call.namespace(), request.name());
        checkAbsent(name);
        lake.confinement()
                .check(name, Confinement.Places.NONE, new Confinement.Places(request.location(), request.properties()));
        return Reply.of(Errors.building(() -> CatalogHandlers.createView(lake.views(), name.namespace(), request)));
    }

    private Reply register(Call call) {
        RegisterViewRequest request = call.body(RegisterViewRequest.class);
        TableIdentifier name = lake.newName(call.namespace(), request.name());
        checkAbsent(name);
        if (!lake.directory().exists(name)) {
            ViewMetadata view = lake.confinement()
                    .read(request.metadataLocation(), (io, file) -> ViewMetadataParser.read(io.newInputFile(file)));
            lake.confinement()
                    .check(name, Confinement.Places.NONE, new Confinement.Places(view.location(), view.properties()));
        }
        return Reply.of(CatalogHandlers.registerView(lake.views(), name.namespace(), request));
    }

    /** A view's own folder would otherwise be what is found to be in the way. */
    private void checkAbsent(TableIdentifier name) {
        if (lake.views().viewExists(name)) {
            throw new AlreadyExistsException("View already exists: " + name);
        }
    }

    private Reply update(Call call) {
        UpdateTableRequest request = call.body(UpdateTableRequest.class);
        View view = lake.views().loadView(call.view());
        Confinement.Places before = new Confinement.Places(view.location(), view.properties());
        lake.confinement().check(call.view(), before, before.after(request.updates()));
        return Reply.of(Errors.building(() -> CatalogHandlers.updateView(lake.views(), call.view(), request)));
    }
}
