package dev.lakehouse.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The issuer here is a pair of documents on 127.0.0.1. */
class OidcTest extends ServerTest {
    private volatile ECKey key;
    private String issuer;

    @BeforeEach
    void startIssuer() throws IOException, JOSEException {
        key = newKey("one");
        HttpServer web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuer = "http://127.0.0.1:" + web.getAddress().getPort() + "/realm";
        web.createContext("/", exchange -> {
            byte[] document = exchange.getRequestURI().getPath().equals("/realm/.well-known/openid-configuration")
                    ? Json.write(Map.of("issuer", issuer, "jwks_uri", issuer + "/keys"))
                    : new JWKSet(key).toString().getBytes(UTF_8);
            try (exchange) {
                exchange.sendResponseHeaders(200, document.length);
                exchange.getResponseBody().write(document);
            }
        });
        web.start();
        closeLater(() -> web.stop(0));
        restart(builder -> builder.oidc(OidcIssuer.at(issuer, "lake")));
        lake.governance().createPrincipal("ana");
    }

    private static ECKey newKey(String id) throws JOSEException {
        return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
    }

    private JWTClaimsSet.Builder claims() {
        return new JWTClaimsSet.Builder()
                .issuer(issuer)
                .audience(List.of("other", "lake"))
                .subject("ana")
                .claim("exp", Instant.now().getEpochSecond() + 600);
    }

    private static String sign(JWTClaimsSet.Builder claims, ECKey with) throws JOSEException {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(with.getKeyID()).build(), claims.build());
        token.sign(new ECDSASigner(with));
        return token.serialize();
    }

    private int statusWith(String token) {
        return http.bearing(token).get("/v1/namespaces").status();
    }

    @Test
    void aValidTokenWorksAlsoAfterTheKeyIsRotatedUntilItsPrincipalIsDropped() throws JOSEException {
        assertThat(statusWith(sign(claims(), key))).isEqualTo(200);
        key = newKey("two");
        assertThat(statusWith(sign(claims(), key))).isEqualTo(200);
        lake.governance().dropPrincipal("ana");
        assertThat(statusWith(sign(claims(), key))).isEqualTo(401);
    }

    @Test
    void everyOtherTokenIsRefused() throws JOSEException {
        long now = Instant.now().getEpochSecond();
        SignedJWT keyedByThePublicKey = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims().build());
        keyedByThePublicKey.sign(new MACSigner(key.toECPublicKey().getEncoded()));

        assertThat(List.of(
                        sign(claims().issuer(issuer + "2"), key),
                        sign(claims().audience("other"), key),
                        sign(claims().claim("aud", null), key),
                        sign(claims().claim("exp", now - 120), key),
                        sign(claims().claim("exp", null), key),
                        sign(claims().claim("nbf", now + 120), key),
                        sign(claims().subject("stranger"), key),
                        sign(claims().subject("admin"), key),
                        sign(claims(), newKey("one")),
                        sign(claims(), newKey("unknown")),
                        sign(claims(), newKey("unknown again")),
                        new PlainJWT(claims().build()).serialize(),
                        keyedByThePublicKey.serialize(),
                        "a.b.c"))
                .allSatisfy(token -> assertThat(statusWith(token)).isEqualTo(401));
    }

    @Test
    void anotherClaimCanNameThePrincipal() throws JOSEException {
        restart(builder -> builder.oidc(OidcIssuer.at(issuer, "lake").principalClaim("email")));

        assertThat(statusWith(sign(claims(), key))).isEqualTo(401);
        assertThat(statusWith(sign(claims().subject("42").claim("email", "ana"), key)))
                .isEqualTo(200);
    }

    @Test
    void anIssuerThatIsSpelledOtherwiseIsFoundOutAtTheStart() {
        assertThatThrownBy(() ->
                        serverOn(lake).oidc(OidcIssuer.at(issuer + "/", "lake")).start())
                .hasMessageContaining("calls itself");
        assertThatThrownBy(() -> serverOn(lake)
                        .oidc(OidcIssuer.at("http://user@127.0.0.1/realm", "lake"))
                        .start())
                .hasMessageContaining("https");
    }
}
