package dev.lakehouse.gcs;

import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.json.webtoken.JsonWebSignature;
import com.google.gson.Gson;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Who may use a {@link FakeGcs}: its tokens, its service accounts, and the endpoints at which they sign in. */
final class FakeAccounts {
    private static final Pattern IMPERSONATION =
            Pattern.compile("/v1/projects/-/serviceAccounts/(.+):generateAccessToken");

    private final String endpoint;
    private final Map<String, String> accountByToken = new ConcurrentHashMap<>();
    private final Map<String, PublicKey> keyByAccount = new ConcurrentHashMap<>();
    private final Map<String, Object> scopeByToken = new ConcurrentHashMap<>();
    private final List<Exchange> exchanges = new CopyOnWriteArrayList<>();
    private final AtomicInteger failingExchanges = new AtomicInteger();

    /** A token that was narrowed. The boundary is only noted, and nothing enforces it. */
    record Exchange(String account, Object scope, String boundary, String issued) {}

    FakeAccounts(String endpoint) {
        this.endpoint = endpoint;
    }

    /** Returns a token of an account. Those whose names start with {@code reader} may only read. */
    String newToken(String account) {
        String token = "ya29." + UUID.randomUUID();
        accountByToken.put(token, account);
        return token;
    }

    /** Returns the text of a key file, whose {@code token_uri} is this server. It replaces the account's earlier key. */
    String newKey(String account) {
        KeyPair pair;
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            pair = generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
        keyByAccount.put(account, pair.getPublic());
        String pem = "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(
                        "PRIVATE KEY",
                        Base64.getEncoder().encodeToString(pair.getPrivate().getEncoded()));
        return new Gson()
                .toJson(Map.of(
                        "type", "service_account",
                        "project_id", "test",
                        "private_key_id", "1",
                        "private_key", pem,
                        "client_email", account,
                        "client_id", "1",
                        "token_uri", endpoint + "/token"));
    }

    String impersonationUrl(String account) {
        return endpoint + "/v1/projects/-/serviceAccounts/" + account + ":generateAccessToken";
    }

    List<Exchange> exchanges() {
        return exchanges;
    }

    void failNextExchanges(int count) {
        failingExchanges.set(count);
    }

    /** Like Google, it tells the new token's lifetime only for a service account, which here has an address. */
    private void exchange(Call call) throws IOException {
        Call.require(failingExchanges.getAndDecrement() <= 0, 503, "backendError", "Try again");
        String subject = call.form("subject_token");
        String account = accountByToken.get(subject);
        if (account == null || account.startsWith("barred")) {
            call.replyJson(400, Map.of("error", "invalid_grant", "error_description", "Not valid: " + subject));
            return;
        }
        String issued = newToken(account);
        exchanges.add(new Exchange(account, scopeByToken.get(subject), call.form("options"), issued));
        Map<String, Object> reply = new HashMap<>(Map.of(
                "access_token",
                issued,
                "issued_token_type",
                call.form("requested_token_type"),
                "token_type",
                "Bearer"));
        if (account.contains("@")) {
            reply.put("expires_in", 3600);
        }
        call.replyJson(200, reply);
    }

    void authorize(Call call) {
        String account = caller(call);
        Call.require(
                call.method().equals("GET") || !account.startsWith("reader"),
                403,
                "forbidden",
                account + " does not have storage.objects.create access to the Google Cloud Storage object.");
    }

    private String caller(Call call) {
        String account = accountByToken.get(call.header("Authorization").replaceFirst("^Bearer ", ""));
        Call.require(account != null, 401, "authError", "Invalid Credentials");
        return account;
    }

    void serve(Call call) throws IOException {
        if (call.path().equals("/v1/token")) {
            exchange(call);
            return;
        }
        Matcher impersonation = IMPERSONATION.matcher(call.path());
        if (impersonation.matches()) {
            caller(call);
            String expiry = Instant.now()
                    .plusSeconds(3600)
                    .truncatedTo(ChronoUnit.SECONDS)
                    .toString();
            call.replyJson(200, Map.of("accessToken", newToken(impersonation.group(1)), "expireTime", expiry));
            return;
        }
        Call.require(call.path().equals("/token"), 404, "notFound", "Not Found");
        JsonWebSignature claim = JsonWebSignature.parse(GsonFactory.getDefaultInstance(), call.form("assertion"));
        String account = claim.getPayload().getIssuer();
        if (isSigned(claim, keyByAccount.get(account)) && claim.getPayload().get("scope") != null) {
            String token = newToken(account);
            scopeByToken.put(token, claim.getPayload().get("scope"));
            call.replyJson(200, Map.of("access_token", token, "expires_in", 3600, "token_type", "Bearer"));
        } else {
            call.replyJson(400, Map.of("error", "invalid_grant", "error_description", "Invalid JWT Signature."));
        }
    }

    private static boolean isSigned(JsonWebSignature claim, PublicKey key) {
        try {
            return key != null && claim.verifySignature(key);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
