package dev.lakehouse.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;

/** Rewrites what the specification allows in a request, and Iceberg's parsers do not. */
final class Leniency {
    private Leniency() {}

    static JsonNode apply(JsonNode request) {
        Stream.concat(Stream.of(request.path("partition-spec")), request.findValues("spec").stream())
                .filter(spec -> spec.has("fields"))
                .forEach(spec -> ((ObjectNode) spec).putIfAbsent("spec-id", IntNode.valueOf(0)));
        for (JsonNode test : request.path("filter").findParents("type")) {
            String type = test.get("type").asText();
            if (type.equals("true") || type.equals("false")) {
                ((ObjectNode) test).put("type", "literal").put("value", type.equals("true"));
            }
        }
        return request;
    }
}
