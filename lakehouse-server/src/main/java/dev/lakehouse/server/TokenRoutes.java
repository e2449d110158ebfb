package dev.lakehouse.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehouse.core.metastore.Principals;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.auth.OAuth2Properties;
import org.apache.iceberg.rest.responses.OAuthTokenResponse;
import org.eclipse.jetty.util.UrlEncoded;

/** OAuth2's token endpoint: client credentials, and the exchange by which Iceberg's clients renew a token. */
record TokenRoutes(Principals principals) {
    private static final Duration LIFE = Duration.ofHours(1);
    private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
    private static final Pattern BASIC = Pattern.compile("(?i)Basic +([\\w+/=]+)");

    List<Route> all() {
        return List.of(
                Route.of("POST", "/" + ResourcePaths.tokens(), this::issue).openToAnyone());
    }

    private Reply issue(Call call) {
        Map<String, String> form = new HashMap<>();
        try {
            UrlEncoded.decodeTo(new String(call.bytes(), UTF_8), form::put, UTF_8);
            call.header("Authorization")
                    .map(BASIC::matcher)
                    .filter(Matcher::matches)
                    .ifPresent(basic -> {
                        String pair = new String(Base64.getDecoder().decode(basic.group(1)), UTF_8);
                        form.put("client_id", pair.substring(0, Math.max(0, pair.indexOf(':'))));
                        form.put("client_secret", pair.substring(pair.indexOf(':') + 1));
                    });
        } catch (IllegalArgumentException malformed) {
            return error(400, "invalid_request", "The form or its credentials are not properly encoded.");
        }
        String grant = form.getOrDefault("grant_type", "");
        if (!grant.equals("client_credentials") && !grant.equals(EXCHANGE)) {
            return error(
                    400, "unsupported_grant_type", "The grant_type has to be client_credentials or " + EXCHANGE + ".");
        } else if (grant.equals(EXCHANGE) && !form.containsKey("client_secret")) {
            return token(form.getOrDefault("subject_token", ""), holder -> true)
                    .orElseGet(
                            () -> error(400, "invalid_grant", "Only a valid token of this catalog can be exchanged."));
        }
        String id = form.getOrDefault("client_id", "");
        return token(
                        form.getOrDefault("client_secret", ""),
                        holder -> holder.bySecret() && names(id, holder.principal()))
                .orElseGet(() -> error(401, "invalid_client", "The client's id or secret is wrong."));
    }

    /** Iceberg lets the id be left out. OAuth2 wants it encoded in a header, which Iceberg does not do. */
    private static boolean names(String id, String principal) {
        return id.isEmpty() || id.equals(principal) || id.equals(RESTUtil.encodeString(principal));
    }

    private Optional<Reply> token(String proof, Predicate<Principals.Holder> expected) {
        return principals
                .issueToken(proof, expected, LIFE)
                .map(token -> Reply.secret(OAuthTokenResponse.builder()
                        .withToken(token)
                        .withTokenType("bearer")
                        .withIssuedTokenType(OAuth2Properties.ACCESS_TOKEN_TYPE)
                        .setExpirationInSeconds(Math.toIntExact(LIFE.toSeconds()))
                        .build()));
    }

    private static Reply error(int status, String code, String description) {
        return Reply.json(status, Json.write(Map.of("error", code, "error_description", description)));
    }
}
