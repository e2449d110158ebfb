package dev.lakehouse.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.ResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.flow.Failures;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.text.ParseException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.util.JsonUtil;
import org.eclipse.jetty.http.HttpStatus;

/** Checks the tokens of an outside issuer against the keys that it publishes. */
final class JwtVerifier {
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final int MAX_DOCUMENT_BYTES = 1 << 20;
    private static final Pattern TRUSTWORTHY =
            Pattern.compile("https://[^\\s@]+|http://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?(/\\S*)?");

    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
    private final String claim;

    JwtVerifier(OidcIssuer issuer) {
        ResourceRetriever web = new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_DOCUMENT_BYTES);
        this.claim = issuer.principalClaim();
        processor.setJWSTypeVerifier(
                new DefaultJOSEObjectTypeVerifier<>(JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(
                JWSAlgorithm.Family.SIGNATURE,
                JWKSourceBuilder.<SecurityContext>create(keysOf(issuer.url(), web), web)
                        .refreshAheadCache(false)
                        .build()));
        processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(
                issuer.audience(),
                new JWTClaimsSet.Builder().issuer(issuer.url()).build(),
                new HashSet<>(List.of("exp", claim))));
    }

    private static URL keysOf(String issuer, ResourceRetriever web) {
        try {
            URL document = url(RESTUtil.stripTrailingSlash(issuer) + "/.well-known/openid-configuration");
            JsonNode discovered =
                    JsonUtil.mapper().readTree(web.retrieveResource(document).getContent());
            if (!issuer.equals(discovered.path("issuer").asText())) {
                throw new InvalidInputException("The OIDC issuer " + issuer + " calls itself "
                        + Display.brief(discovered.path("issuer").asText()) + ". Spell it so.");
            }
            return url(discovered.path("jwks_uri").asText());
        } catch (IOException e) {
            throw new StorageException(
                    "Could not ask the OIDC issuer " + issuer + " for its keys: " + Failures.describe(e), e);
        }
    }

    private static URL url(String address) throws IOException {
        if (!TRUSTWORTHY.matcher(address).matches()) {
            throw new InvalidInputException(
                    "An OIDC issuer and its keys need https addresses, or http on this machine, with no credentials in them.");
        }
        return URI.create(address).toURL();
    }

    /** Returns whom a token names, or nothing if it is not a valid one of this issuer. */
    Optional<String> subjectOf(String token) {
        try {
            return Optional.ofNullable(
                    processor.process(SignedJWT.parse(token), null).getStringClaim(claim));
        } catch (RateLimitReachedException unknownKey) {
            return Optional.empty();
        } catch (KeySourceException e) {
            throw new Refusal(
                    HttpStatus.SERVICE_UNAVAILABLE_503, "The keys of the OIDC issuer cannot be had just now.");
        } catch (ParseException | BadJOSEException | JOSEException invalid) {
            return Optional.empty();
        }
    }
}
