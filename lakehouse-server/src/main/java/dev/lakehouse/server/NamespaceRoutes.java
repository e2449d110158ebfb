package dev.lakehouse.server;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;
import org.apache.iceberg.rest.responses.UpdateNamespacePropertiesResponse;

/** The protocol's namespaces. */
record NamespaceRoutes(Served lake) {
    List<Route> all() {
        SupportsNamespaces catalog = lake.namespaces();
        return List.of(
                Route.of(Endpoint.V1_LIST_NAMESPACES, this::list),
                Route.of(
                                Endpoint.V1_CREATE_NAMESPACE,
                                call -> Reply.of(CatalogHandlers.createNamespace(
                                        catalog, call.body(CreateNamespaceRequest.class))))
                        .replaying((call, outcome) ->
                                load(call.body(CreateNamespaceRequest.class).namespace())),
                Route.of(Endpoint.V1_LOAD_NAMESPACE, call -> load(call.namespace())),
                Route.check(
                        Endpoint.V1_NAMESPACE_EXISTS,
                        call -> lake.directory().namespaces().require(call.namespace())),
                Route.change(
                        Endpoint.V1_DELETE_NAMESPACE, call -> CatalogHandlers.dropNamespace(catalog, call.namespace())),
                Route.of(Endpoint.V1_UPDATE_NAMESPACE, this::update)
                        .replaying((call, outcome) ->
                                updated(call.body(UpdateNamespacePropertiesRequest.class), key -> true)));
    }

    private Reply list(Call call) {
        Namespace parent = call.query("parent")
                .filter(levels -> !levels.isEmpty())
                .map(Call::namespace)
                .orElse(Namespace.empty());
        Page<Namespace> page = Page.of(lake.namespaces().listNamespaces(parent), Namespace::toString, call);
        return Reply.of(ListNamespacesResponse.builder()
                .addAll(page.items())
                .nextPageToken(page.next())
                .build());
    }

    private Reply load(Namespace namespace) {
        return Reply.of(CatalogHandlers.loadNamespace(lake.namespaces(), namespace));
    }

    /** Iceberg's handler would set and remove in two transactions. */
    private Reply update(Call call) {
        UpdateNamespacePropertiesRequest request = call.body(UpdateNamespacePropertiesRequest.class);
        Set<String> before =
                lake.directory().namespaces().properties(call.namespace()).keySet();
        lake.directory().namespaces().update(call.namespace(), request.updates(), Set.copyOf(request.removals()));
        return updated(request, before::contains);
    }

    private static Reply updated(UpdateNamespacePropertiesRequest request, Predicate<String> wasSet) {
        return Reply.of(UpdateNamespacePropertiesResponse.builder()
                .addUpdated(request.updates().keySet())
                .addRemoved(request.removals().stream().filter(wasSet).toList())
                .addMissing(request.removals().stream().filter(wasSet.negate()).toList())
                .build());
    }
}
