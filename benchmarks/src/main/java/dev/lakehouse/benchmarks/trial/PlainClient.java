package dev.lakehouse.benchmarks.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** One connection to a REST catalog. It parses no reply, so that the time is the server's. */
final class PlainClient implements Closeable {
    private final DefaultBHttpClientConnection connection = new DefaultBHttpClientConnection(Http1Config.DEFAULT);
    private final String token;
    private final boolean sendsKeys;
    private final byte[] buffer = new byte[1 << 16];

    /** Like Iceberg's client, it sends idempotency keys to a server that offers to keep them. */
    PlainClient(int port, String token) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        connection.bind(socket);
        this.token = token;
        this.sendsKeys = get("/v1/config").has("idempotency-key-lifetime");
    }

    JsonNode get(String path) throws IOException {
        try (InputStream reply = send(new BasicClassicHttpRequest("GET", path))) {
            return JsonUtil.mapper().readTree(reply);
        }
    }

    /** Makes a request, which is a POST if it has a body, and reads its reply to the end. */
    void call(String path, @Nullable String body) throws IOException {
        BasicClassicHttpRequest request = new BasicClassicHttpRequest(body == null ? "GET" : "POST", path);
        if (body != null) {
            byte[] bytes = body.getBytes(UTF_8);
            request.setEntity(new ByteArrayEntity(bytes, ContentType.APPLICATION_JSON));
            request.addHeader("Content-Length", bytes.length);
            request.addHeader("Content-Type", "application/json");
            if (sendsKeys) {
                RESTUtil.idempotencyHeaders().forEach(request::addHeader);
            }
        }
        try (InputStream reply = send(request)) {
            while (reply.read(buffer) >= 0) {
                // Only the time counts.
            }
        }
    }

    private InputStream send(BasicClassicHttpRequest request) throws IOException {
        request.addHeader("Host", "127.0.0.1");
        request.addHeader("Authorization", "Bearer " + token);
        try {
            connection.sendRequestHeader(request);
            connection.sendRequestEntity(request);
            connection.flush();
            ClassicHttpResponse response = connection.receiveResponseHeader();
            connection.receiveResponseEntity(response);
            InputStream body = response.getEntity().getContent();
            if (response.getCode() != 200) {
                throw new IOException(request + " gave " + new String(body.readAllBytes(), UTF_8));
            }
            return body;
        } catch (HttpException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
