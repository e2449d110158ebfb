package dev.lakehouse.server;

import java.util.Map;
import org.apache.iceberg.rest.RESTUtil;
import org.eclipse.jetty.http.HttpStatus;

/** What is sent back. */
@SuppressWarnings("ArrayRecordComponent") // Replies are not compared.
record Reply(int status, Map<String, String> headers, byte[] body) {
    static final Reply NO_CONTENT = new Reply(HttpStatus.NO_CONTENT_204, Map.of(), new byte[0]);

    private static final Map<String, String> JSON =
            Map.of("Content-Type", "application/json", "X-Content-Type-Options", "nosniff");

    static Reply of(Object message) {
        return json(HttpStatus.OK_200, Json.write(message));
    }

    static Reply json(int status, byte[] body) {
        return new Reply(status, JSON, body);
    }

    /** Returns a reply that holds a secret, and that no cache may keep. */
    static Reply secret(Object message) {
        return of(message).with("Cache-Control", "no-store");
    }

    Reply with(String header, String value) {
        return new Reply(status, RESTUtil.merge(headers, Map.of(header, value)), body);
    }
}
