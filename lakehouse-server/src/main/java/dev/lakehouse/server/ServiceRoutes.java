package dev.lakehouse.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehouse.LakehouseException;
import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.metastore.RestExtension;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.eclipse.jetty.http.HttpStatus;
import org.slf4j.LoggerFactory;

/**
 * What the server says about itself.
 *
 * @param announced the routes of Iceberg's protocol that clients are told of
 */
record ServiceRoutes(Served lake, List<Route> announced, PrometheusMeterRegistry meters) {
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    List<Route> all() {
        Reply config = Reply.of(ConfigResponse.builder()
                .withOverride(RestExtension.WAREHOUSE, lake.directory().warehouse())
                .withEndpoints(announced.stream().map(Route::endpoint).toList())
                .withIdempotencyKeyLifetime(Idempotency.LIFETIME.toString())
                .build());
        return List.of(
                Route.of("GET", "/" + ResourcePaths.config(), call -> config),
                Route.of("GET", "/health", call -> health()).openToAnyone(),
                Route.of("HEAD", "/health", call -> health()).openToAnyone(),
                Route.of("GET", "/metrics", this::metrics));
    }

    /** The registry may have meters by table. */
    private Reply metrics(Call call) {
        call.guard().require(Act.DESCRIBE);
        return new Reply(
                200, Map.of("Content-Type", PROMETHEUS_TEXT), meters.scrape().getBytes(UTF_8));
    }

    /** Anyone may ask, so the reason is only logged. */
    private Reply health() {
        try {
            lake.parts().jobs().board().now();
            return Reply.of(Map.of("status", "UP"));
        } catch (LakehouseException e) {
            LoggerFactory.getLogger(ServiceRoutes.class).warn("The metastore does not answer: {}", e.getMessage());
            return Reply.json(HttpStatus.SERVICE_UNAVAILABLE_503, Json.write(Map.of("status", "DOWN")));
        }
    }
}
