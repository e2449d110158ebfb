package dev.lakehouse.server;

import dev.lakehouse.core.access.Authority;
import dev.lakehouse.core.access.Guard;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.metastore.Principals;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTUtil;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Finds out whom a bearer token stands for, and what they may do. It asks the metastore each time, so that a revocation holds from the next call. */
record Authenticator(
        Authority authority,
        Principals principals,
        Idempotency idempotency,
        @Nullable JwtVerifier outside) implements Gateway.Door {

    @Override
    public Reply answer(Router.Match match, Request request) {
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
                    admit(
                            anonymous.token(),
                            route.endpoint().equals(Endpoint.V1_LOAD_TABLE) ? anonymous.tableIfStorable() : null));
        } catch (NotAuthorizedException e) {
            throw idempotency.unlessAnswered(request.getHeaders().get(RESTUtil.IDEMPOTENCY_KEY_HEADER), e);
        }
        return idempotency.answer(route, call);
    }

    /** {@code table} is looked up in the same query. */
    private Caller admit(String token, @Nullable TableIdentifier table) {
        Principals.Visit visit = principals.visit(token, table);
        String principal = visit.principal() != null ? visit.principal() : outsider(token);
        return new Caller(
                Guard.of(authority, principal, authority.policy(visit.rulesVersion())), visit.metadataLocation());
    }

    private String outsider(String token) {
        String name = Optional.ofNullable(outside)
                .flatMap(issuer -> issuer.subjectOf(token))
                .orElseThrow(() -> new NotAuthorizedException("The token is wrong, has ended or was revoked."));
        if (!principals.isOutsider(name)) {
            throw new NotAuthorizedException(
                    "The token is valid, but %s is no principal here, or one with a secret of its own.",
                    Display.brief(name));
        }
        return name;
    }

    /** Nothing that the caller wrote is recorded, so strangers cannot fill the trail. */
    @Override
    public void recordRefusal(String route) {
        authority.audit().record("(unknown)", "sign in", route, false);
    }
}
