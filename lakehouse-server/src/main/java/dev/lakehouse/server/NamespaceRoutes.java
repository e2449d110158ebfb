package dev.lakehouse.server;

import dev.lakehouse.core.access.Sight;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;
import org.apache.iceberg.rest.responses.UpdateNamespacePropertiesResponse;

/** The protocol's namespaces. */
record NamespaceRoutes(Served lake) {
    List<Route> all() {
        return List.of(
                Route.of(Endpoint.V1_LIST_NAMESPACES, this::list),
                Route.of(Endpoint.V1_CREATE_NAMESPACE, this::create)
                        .replaying((call, outcome) ->
                                load(call.body(CreateNamespaceRequest.class).namespace(), call)),
                Route.of(Endpoint.V1_LOAD_NAMESPACE, call -> load(call.namespace(), call)),
                Route.check(
                        Endpoint.V1_NAMESPACE_EXISTS,
                        call -> found(lake.names(call).hasNamespace(call.namespace()), call)),
                Route.change(
                        Endpoint.V1_DELETE_NAMESPACE,
                        call -> found(lake.names(call).dropNamespace(call.namespace()), call)),
                Route.of(Endpoint.V1_UPDATE_NAMESPACE, this::update)
                        .replaying((call, outcome) ->
                                updated(call.body(UpdateNamespacePropertiesRequest.class), key -> true)));
    }

    private static void found(boolean found, Call call) {
        if (!found) {
            throw new NoSuchNamespaceException("Namespace does not exist: %s", call.namespace());
        }
    }

    private Reply create(Call call) {
        CreateNamespaceRequest request = call.body(CreateNamespaceRequest.class);
        lake.names(call).createNamespace(request.namespace(), request.properties());
        return Reply.of(CatalogHandlers.loadNamespace(lake.namespaces(), request.namespace()));
    }

    private Reply list(Call call) {
        Namespace parent = call.query("parent")
                .filter(levels -> !levels.isEmpty())
                .map(Call::namespace)
                .orElse(Namespace.empty());
        Sight sight = call.guard().sight();
        if (!parent.isEmpty()) {
            sight.require(parent);
        }
        Page<Namespace> page = Page.of(
                lake.namespaces().listNamespaces(parent).stream()
                        .filter(sight::has)
                        .toList(),
                Namespace::toString,
                call);
        return Reply.of(ListNamespacesResponse.builder()
                .addAll(page.items())
                .nextPageToken(page.next())
                .build());
    }

    private Reply load(Namespace namespace, Call call) {
        call.guard().sight().require(namespace);
        return Reply.of(CatalogHandlers.loadNamespace(lake.namespaces(), namespace));
    }

    /** Iceberg's handler would set and remove in two transactions. */
    private Reply update(Call call) {
        UpdateNamespacePropertiesRequest request = call.body(UpdateNamespacePropertiesRequest.class);
        Set<String> before = lake.names(call).properties(call.namespace()).keySet();
        lake.names(call).updateProperties(call.namespace(), request.updates(), Set.copyOf(request.removals()));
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
