package dev.lakehouse.server;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.Metastore;
import dev.lakehouse.Storage;
import dev.lakehouse.core.LakeTest;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test a server on its lakehouse, and ways to call it as the admin. */
@Timeout(120)
abstract class ServerTest extends LakeTest {
    static final String TOKEN = "admin-token-of-the-tests";
    static final String ORDERS = "/v1/namespaces/sales/tables/orders";
    static final String SCHEMA =
            "'schema': {'type': 'struct', 'fields': [{'id': 1, 'name': 'id', 'type': 'long', 'required': false}]}";

    static final String VIEW_VERSION =
            "'view-version': {'version-id': 1, 'timestamp-ms': 1, 'schema-id': 0, 'summary': {},"
                    + " 'default-namespace': [], 'representations': [{'type': 'sql', 'sql': 'select 1', 'dialect': 'spark'}]}";

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    LakehouseServer server;
    Http http;

    static LakehouseServer.Builder serverOn(Lakehouse lake) {
        return LakehouseServer.on(lake).port(0).adminToken(TOKEN);
    }

    @BeforeEach
    void serve() {
        restart(UnaryOperator.identity());
    }

    @AfterEach
    void stop() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
        server.close();
    }

    void restart(UnaryOperator<LakehouseServer.Builder> settings) {
        if (server != null) {
            server.close();
        }
        server = settings.apply(serverOn(lake)).start();
        http = Http.to(server.uri()).bearing(TOKEN);
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }

    Lakehouse.Builder clientBuilder() {
        return Lakehouse.builder()
                .metastore(Metastore.rest(server.uri()).token(TOKEN))
                .storage(Storage.local(folder.resolve("lake/warehouse")));
    }

    Lakehouse client() {
        return closeLater(clientBuilder().build());
    }

    /** Returns Iceberg's own client, which shares nothing with the library. */
    RESTCatalog stockClient(Map<String, String> properties) {
        RESTCatalog catalog = closeLater(new RESTCatalog());
        catalog.setConf(new org.apache.hadoop.conf.Configuration());
        catalog.initialize("stock", RESTUtil.merge(Map.of("uri", server.uri()), properties));
        return catalog;
    }

    /** Returns all the routes that a server can have. */
    List<Route> routes() {
        return Routes.of(
                Served.of(lake), new PrometheusMeterRegistry(PrometheusConfig.DEFAULT), true, SqlRoutes.Limits.DEFAULT);
    }

    String warehouse() {
        return lake.deployment().status().warehouse();
    }

    static String setProperty(String key, String value) {
        return "'updates': [{'action': 'set-properties', 'updates': {'" + key + "': '" + value + "'}}]";
    }
}
