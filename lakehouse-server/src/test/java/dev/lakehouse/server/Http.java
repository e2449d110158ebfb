package dev.lakehouse.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.util.JsonUtil;

/** Sends plain requests, as a client does that is not Iceberg's. */
record Http(HttpClient client, String base, Map<String, String> headers) {
    private static final HttpClient SHARED =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Answer(HttpResponse<String> response) {
        int status() {
            return response.statusCode();
        }

        JsonNode json() {
            return JsonUtil.parse(response.body(), tree -> tree);
        }

        /** Returns the JSON of a reply that has to be a success. */
        JsonNode ok() {
            assertThat(status()).as(response.body()).isBetween(200, 204);
            return status() == 204 ? MissingNode.getInstance() : json();
        }

        /** Returns the status, type and message of an error. */
        String error() {
            JsonNode error = json().path("error");
            assertThat(error.path("code").asInt()).as(response.body()).isEqualTo(status());
            return status() + " " + error.path("type").asText() + ": "
                    + error.path("message").asText();
        }

        String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }
    }

    static Http to(String base) {
        return new Http(SHARED, base, Map.of());
    }

    Http with(String header, String value) {
        return new Http(client, base, RESTUtil.merge(headers, Map.of(header, value)));
    }

    Http bearing(String token) {
        return with("Authorization", "Bearer " + token);
    }

    Http withNewKey() {
        return with("Idempotency-Key", UUID.randomUUID().toString());
    }

    Answer get(String path) {
        return send("GET", path, HttpRequest.BodyPublishers.noBody());
    }

    Answer delete(String path) {
        return send("DELETE", path, HttpRequest.BodyPublishers.noBody());
    }

    /** Single quotes in the body stand for double ones. */
    Answer post(String path, String body) {
        return send("POST", path, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
    }

    Answer send(String method, String path, HttpRequest.BodyPublisher body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path))
                .method(method, body)
                .timeout(Duration.ofSeconds(60));
        headers.forEach(request::header);
        return new Answer(client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join());
    }
}
