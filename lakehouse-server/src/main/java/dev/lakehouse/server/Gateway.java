package dev.lakehouse.server;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Takes each request through the same steps: its route, its caller, its reply and the meters. */
final class Gateway extends Handler.Abstract {
    private static final Duration[] LATENCY_BUCKETS = LongStream.of(1, 5, 10, 25, 50, 100, 250, 1000, 5000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private static final int MAX_DRAINED_BYTES = 1 << 20;

    private final Router router;
    private final Door door;
    private final Meter.MeterProvider<Timer> requests;

    /** Finds out who is calling, and lets the route answer. */
    interface Door {
        Reply answer(Router.Match match, Request request);

        default void recordRefusal(String route) {}
    }

    Gateway(Router router, Door door, MeterRegistry meters) {
        this.router = router;
        this.door = door;
        this.requests = Timer.builder("lakehouse.server.requests")
                .serviceLevelObjectives(LATENCY_BUCKETS)
                .withRegistry(meters);
    }

    @Override
    public boolean handle(Request request, Response response, Callback done) {
        long start = System.nanoTime();
        String route = "none";
        Reply reply;
        try {
            Router.Match match =
                    router.match(request.getMethod(), request.getHttpURI().getPath());
            route = match.name();
            reply = door.answer(match, request);
        } catch (RuntimeException e) {
            reply = Errors.replyTo(e);
        }
        if (reply.status() == HttpStatus.UNAUTHORIZED_401) {
            door.recordRefusal(route);
        }
        requests.withTags("route", route, "status", String.valueOf(reply.status()))
                .record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
        if (request.getLength() <= MAX_DRAINED_BYTES && Request.getContentBytesRead(request) < request.getLength()) {
            // Closing on bytes that are unread resets the connection, and the client may then lose the reply.
            return send(
                    closing(reply),
                    response,
                    Callback.from(
                            () -> Content.Source.consumeAll(request, Callback.from(done::succeeded)), done::failed));
        }
        // A refusal may come before the body has, and the client must then know that the connection ends.
        return send(request.consumeAvailable() ? reply : closing(reply), response, done);
    }

    /** Answers what Jetty itself turns away, such as headers that are too long, in the protocol's form. */
    static boolean refuseMalformed(Request request, Response response, Callback done) {
        int status = response.getStatus();
        return send(closing(Errors.reply(status, "RESTException", HttpStatus.getMessage(status))), response, done);
    }

    private static Reply closing(Reply reply) {
        return reply.with("Connection", "close");
    }

    private static boolean send(Reply reply, Response response, Callback done) {
        response.setStatus(reply.status());
        reply.headers().forEach(response.getHeaders()::put);
        response.write(true, ByteBuffer.wrap(reply.body()), done);
        return true;
    }
}
