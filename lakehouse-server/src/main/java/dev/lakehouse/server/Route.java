package dev.lakehouse.server;

import dev.lakehouse.core.metastore.RestExtension;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.rest.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * One thing that the server can be asked.
 *
 * @param endpoint its method and path, in which {@code {prefix}} stands for nothing
 * @param anonymous whether it needs no token
 * @param replay answers a request that has succeeded before. Without one, idempotency keys are ignored
 */
record Route(
        Endpoint endpoint,
        boolean anonymous,
        Function<Call, Reply> handler,
        @Nullable Replay replay) {
    /** Makes the reply anew, and changes nothing. */
    interface Replay {
        /** {@code outcome} is what the request's transaction returned. */
        Reply answer(Call call, @Nullable String outcome);
    }

    static Route of(Endpoint endpoint, Function<Call, Reply> handler) {
        return new Route(endpoint, false, handler, null);
    }

    static Route of(String method, String path, Function<Call, Reply> handler) {
        return of(Endpoint.create(method, path), handler);
    }

    /** Returns one of the routes that Iceberg's protocol lacks. */
    static Route ours(String method, String path, Function<Call, Reply> handler) {
        return of(ourEndpoint(method, path), handler);
    }

    static Endpoint ourEndpoint(String method, String path) {
        return Endpoint.create(method, "/" + RestExtension.ROOT + path);
    }

    /** Returns a route whose reply has no content. */
    static Route check(Endpoint endpoint, Consumer<Call> handler) {
        return of(endpoint, call -> {
            handler.accept(call);
            return Reply.NO_CONTENT;
        });
    }

    /** Returns a route that changes something, once for each idempotency key, and whose reply has no content. */
    static Route change(Endpoint endpoint, Consumer<Call> handler) {
        return check(endpoint, handler).replaying((call, outcome) -> Reply.NO_CONTENT);
    }

    Route replaying(Replay how) {
        return new Route(endpoint, anonymous, handler, how);
    }

    Route openToAnyone() {
        return new Route(endpoint, true, handler, replay);
    }

    String path() {
        return endpoint.path().replace("/{prefix}", "");
    }

    String name() {
        return endpoint.httpMethod() + " " + path();
    }
}
