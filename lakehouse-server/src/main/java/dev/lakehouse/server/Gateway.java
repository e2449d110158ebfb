package dev.lakehouse.server;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTUtil;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Takes each request through the same steps: its route, its caller, its idempotency key, its reply and the meters. */
final class Gateway extends Handler.Abstract {
    private static final Duration[] LATENCY_BUCKETS = LongStream.of(1, 5, 10, 25, 50, 100, 250, 1000, 5000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final Router router;
    private final Authenticator authenticator;
    private final Idempotency idempotency;
    private final Meter.MeterProvider<Timer> requests;

    Gateway(Router router, Authenticator authenticator, Idempotency idempotency, MeterRegistry meters) {
        this.router = router;
        this.authenticator = authenticator;
        this.idempotency = idempotency;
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
            reply = answer(match, request);
        } catch (RuntimeException e) {
            reply = Errors.replyTo(e);
        }
        if (reply.status() == HttpStatus.UNAUTHORIZED_401) {
            authenticator.recordRefusal(route);
        }
        requests.withTags("route", route, "status", String.valueOf(reply.status()))
                .record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
        // A refusal may come before the body has, and the client must then know that the connection ends.
        return send(request.consumeAvailable() ? reply : closing(reply), response, done);
    }

    private Reply answer(Router.Match match, Request request) {
        Route route = match.route();
        Call anonymous = new Call(request, match.variables(), null);
        if (route.anonymous()) {
            return route.handler().apply(anonymous);
        }
        Call call;
        try {
            call = new Call(
                    request,
                    match.variables(),
                    authenticator.admit(
                            request.getHeaders().get(HttpHeader.AUTHORIZATION),
                            route.endpoint().equals(Endpoint.V1_LOAD_TABLE) ? anonymous.tableIfStorable() : null));
        } catch (NotAuthorizedException e) {
            throw idempotency.unlessAnswered(request.getHeaders().get(RESTUtil.IDEMPOTENCY_KEY_HEADER), e);
        }
        return idempotency.answer(route, call);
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
