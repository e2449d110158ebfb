package dev.lakehouse.server;

import dev.lakehouse.core.access.Authority;
import dev.lakehouse.core.access.Guard;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.metastore.Principals;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.jspecify.annotations.Nullable;

/** Finds out whom a bearer token stands for, and what they may do. It asks the metastore each time, so that a revocation holds from the next call. */
record Authenticator(
        Authority authority,
        Principals principals,
        @Nullable JwtVerifier outside) {
    private static final String BEARER = "Bearer ";

    /** {@code table} is looked up in the same query. */
    Caller admit(@Nullable String authorization, @Nullable TableIdentifier table) {
        if (authorization == null || !authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            throw new NotAuthorizedException("This catalog needs a token, in the header 'Authorization: Bearer'.");
        }
        String token = authorization.substring(BEARER.length()).strip();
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
    void recordRefusal(String route) {
        authority.audit().record("(unknown)", "sign in", route, false);
    }
}
