package dev.lakehouse.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.AlreadyExistsException;
import dev.lakehouse.Governance;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Metastore;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.core.Postgres;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AuthenticationTest extends ServerTest {
    private static final String TOKENS = "/v1/oauth/tokens";

    private int statusWith(String token) {
        return http.bearing(token).get("/v1/namespaces").status();
    }

    private Http.Answer askForToken(String form) {
        return Http.to(server.uri()).post(TOKENS, form);
    }

    private String newPrincipal(String name) {
        lake.governance().createPrincipal(name);
        return lake.governance().newSecret(name);
    }

    @Test
    void everyRouteButHealthAndSignInNeedsAToken() {
        restart(LakehouseServer.Builder::vendCredentials);
        List<String> open = new ArrayList<>();
        for (Route route : routes()) {
            String path = route.path().replaceAll("\\{[^}]*}", "1");
            for (Http caller : List.of(
                    Http.to(server.uri()),
                    http.bearing("wrong"),
                    http.bearing(""),
                    http.with("Authorization", TOKEN))) {
                if (caller.send(route.endpoint().httpMethod(), path, HttpRequest.BodyPublishers.noBody())
                                .status()
                        != 401) {
                    open.add(route.name());
                }
            }
        }

        assertThat(open).containsOnly("GET /health", "HEAD /health", "POST " + TOKENS);
    }

    @Test
    void clientCredentialsWorkUntilTheSecretIsReplaced() {
        String secret = newPrincipal("etl");
        String token = askForToken("grant_type=client_credentials&client_id=etl&client_secret=" + secret)
                .ok()
                .get("access_token")
                .asText();
        String renewed = askForToken(
                        "grant_type=urn:ietf:params:oauth:grant-type:token-exchange&subject_token=" + token)
                .ok()
                .get("access_token")
                .asText();

        assertThat(Stream.of(secret, token, renewed).map(this::statusWith)).containsOnly(200);
        assertThat(stockClient(Map.of("credential", "etl:" + secret)).listNamespaces())
                .isEmpty();
        assertThat(closeLater(clientBuilder()
                                .metastore(Metastore.rest(server.uri()).oauth2("etl", secret))
                                .build())
                        .jobs()
                        .list())
                .isEmpty();
        String next = lake.governance().newSecret("etl");
        assertThat(Stream.of(secret, token, renewed, next).map(this::statusWith))
                .containsExactly(401, 401, 401, 200);
        lake.governance().dropPrincipal("etl");
        lake.governance().createPrincipal("etl");
        assertThat(statusWith(next)).isEqualTo(401);
    }

    @Test
    void wrongCredentialsGetOauthsErrors() {
        String secret = newPrincipal("a@b");
        Http basic = Http.to(server.uri())
                .with(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString(("a%40b:" + secret).getBytes(UTF_8)));
        String token = basic.post(TOKENS, "grant_type=client_credentials")
                .ok()
                .get("access_token")
                .asText();
        Function<String, String> error =
                form -> askForToken(form).json().get("error").asText();

        assertThat(List.of(
                        "",
                        "&client_id=a@b&client_secret=wrong",
                        "&client_id=admin&client_secret=" + secret,
                        "&client_id=a@b&client_secret=" + token))
                .allSatisfy(more -> assertThat(error.apply("grant_type=client_credentials" + more))
                        .isEqualTo("invalid_client"));
        assertThat(error.apply("grant_type=urn:ietf:params:oauth:grant-type:token-exchange&subject_token=x"))
                .isEqualTo("invalid_grant");
        assertThat(error.apply("grant_type=password")).isEqualTo("unsupported_grant_type");
        assertThat(error.apply("grant_type=%zz")).isEqualTo("invalid_request");
        // The refusal races with the body.
        assertThat(Stream.generate(() -> askForToken("x".repeat(20_000)).status())
                        .limit(200))
                .containsOnly(413);
    }

    @Test
    void aTokenEndsAndNoSecretIsStored() throws IOException {
        String secret = newPrincipal("etl");
        String token = askForToken("grant_type=client_credentials&client_secret=" + secret)
                .ok()
                .get("access_token")
                .asText();

        assertThat(Files.readString(folder.resolve("lake/catalog.db"), ISO_8859_1))
                .contains("etl")
                .doesNotContain(secret, token, TOKEN);
        Postgres.run(
                "jdbc:sqlite:" + folder.resolve("lake/catalog.db"),
                "UPDATE lakehouse_tokens SET ends_at = ends_at - 3590000");
        assertThat(statusWith(token)).isEqualTo(200);
        Postgres.run(
                "jdbc:sqlite:" + folder.resolve("lake/catalog.db"),
                "UPDATE lakehouse_tokens SET ends_at = ends_at - 10000");
        assertThat(Stream.of(token, secret).map(this::statusWith)).containsExactly(401, 200);
    }

    @Test
    void principalsAreManagedOverRestByTheAdminAlone() {
        Governance remote = client().governance();
        remote.createPrincipal("Zo\u00eb / ops");
        Http zoe = http.bearing(remote.newSecret("Zo\u00eb / ops"));

        assertThat(remote.principals()).containsExactly("Zo\u00eb / ops", "admin");
        assertThat(zoe.post("/v1/lakehouse/principals/secret", "{'name': 'admin'}")
                        .status())
                .isEqualTo(403);
        assertThatThrownBy(() -> remote.createPrincipal("admin")).isInstanceOf(AlreadyExistsException.class);
        assertThatThrownBy(() -> remote.createPrincipal(" ")).isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> remote.newSecret("nobody")).isInstanceOf(NotFoundException.class);
        assertThat(List.of(remote.dropPrincipal("Zo\u00eb / ops"), remote.dropPrincipal("nobody")))
                .containsExactly(true, false);
    }

    @Test
    void theFirstServerMakesTheAdminsTokenAndAGivenOneReplacesIt() {
        Lakehouse fresh = closeLater(Lakehouse.local(folder.resolve("fresh")));
        assertThatThrownBy(() -> LakehouseServer.on(fresh).port(server.port()).start())
                .hasMessageContaining("Could not listen");
        LakehouseServer first = closeLater(LakehouseServer.on(fresh).port(0).start());
        LakehouseServer second = closeLater(LakehouseServer.on(fresh).port(0).start());
        Http admin = Http.to(second.uri()).bearing(first.newAdminToken().orElseThrow());

        assertThat(second.newAdminToken()).isEmpty();
        assertThat(admin.get("/v1/config").status()).isEqualTo(200);
        closeLater(serverOn(fresh).start());
        assertThat(admin.get("/v1/config").status()).isEqualTo(401);
        assertThat(admin.bearing(TOKEN).get("/v1/config").status()).isEqualTo(200);
    }
}
