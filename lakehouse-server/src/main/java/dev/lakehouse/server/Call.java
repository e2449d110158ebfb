package dev.lakehouse.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.access.Guard;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.metastore.Pointers;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.RESTRequest;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

/** One request, and who has sent it. */
final class Call {
    static final int MAX_BODY_BYTES = 16 << 20;

    /** What is read for a caller who has yet to say who they are. */
    private static final int MAX_ANONYMOUS_BODY_BYTES = 16 << 10;

    private static final String BEARER = "Bearer ";
    private static final String LEVEL_SEPARATOR = "\u001f";

    private final Request request;
    private final Map<String, String> variables;
    private final @Nullable Caller caller;
    private @Nullable Fields query;
    private byte @Nullable [] body;

    Call(Request request, Map<String, String> variables, @Nullable Caller caller) {
        this.request = request;
        this.variables = variables;
        this.caller = caller;
    }

    String principal() {
        return requireNonNull(guard().name());
    }

    Guard guard() {
        return requireNonNull(caller).guard();
    }

    Optional<String> metadataLocation() {
        return Optional.ofNullable(requireNonNull(caller).metadataLocation());
    }

    /** Returns the method, path and query. */
    String line() {
        return request.getMethod() + " " + request.getHttpURI().getPathQuery();
    }

    String token() {
        return header(HttpHeader.AUTHORIZATION.asString())
                .filter(value -> value.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(value -> value.substring(BEARER.length()).strip())
                .orElseThrow(() -> new NotAuthorizedException(
                        "This catalog needs a token, in the header 'Authorization: Bearer'."));
    }

    Optional<String> header(String name) {
        return Optional.ofNullable(request.getHeaders().get(name));
    }

    Optional<String> query(String name) {
        if (query == null) {
            query = Request.extractQueryParameters(request, UTF_8);
        }
        return Optional.ofNullable(query.getValue(name));
    }

    boolean flag(String name) {
        String value = query(name).orElse("false").toLowerCase(Locale.ROOT);
        if (!value.equals("true") && !value.equals("false")) {
            throw new InvalidInputException("The query parameter '" + name + "' has to be true or false.");
        }
        return value.equals("true");
    }

    String requiredQuery(String name) {
        return query(name)
                .orElseThrow(() -> new InvalidInputException("The query parameter '" + name + "' is missing."));
    }

    /** A plus in a path is a plus. But Iceberg's Java client never sends one so, and before 1.12 it sent a space so. */
    String variable(String name) {
        String encoded = requireNonNull(variables.get(name));
        boolean javaClient = header("X-Client-Version")
                .filter(version -> version.startsWith("Apache Iceberg"))
                .isPresent();
        return URLDecoder.decode(javaClient ? encoded : encoded.replace("+", "%2B"), UTF_8);
    }

    Namespace namespace() {
        return namespace(variable("namespace"));
    }

    static Namespace namespace(String levels) {
        Namespace namespace = Namespace.of(levels.split(LEVEL_SEPARATOR, -1));
        if (!Identifiers.isStorable(namespace)) {
            throw new NoSuchNamespaceException("Namespace does not exist: %s", namespace);
        }
        return namespace;
    }

    TableIdentifier table() {
        return name("table", Pointers.Kind.TABLE);
    }

    TableIdentifier view() {
        return name("view", Pointers.Kind.VIEW);
    }

    @Nullable
    TableIdentifier tableIfStorable() {
        TableIdentifier name = name("table");
        return Identifiers.isStorable(name.namespace()) ? name : null;
    }

    private TableIdentifier name(String variable) {
        return TableIdentifier.of(Namespace.of(variable("namespace").split(LEVEL_SEPARATOR, -1)), variable(variable));
    }

    private TableIdentifier name(String variable, Pointers.Kind kind) {
        TableIdentifier name = name(variable);
        if (!Identifiers.isStorable(name.namespace())) {
            throw kind.missing(name);
        }
        return name;
    }

    /** Reads one of Iceberg's requests, and validates it. */
    <T extends RESTRequest> T body(Class<T> type) {
        T message = Json.read(bytes(), type);
        message.validate();
        return message;
    }

    JsonNode json() {
        return Json.read(bytes(), ObjectNode.class);
    }

    byte[] bytes() {
        if (body == null) {
            body = read(caller == null ? MAX_ANONYMOUS_BODY_BYTES : MAX_BODY_BYTES);
        }
        return body;
    }

    private byte[] read(int limit) {
        if (request.getLength() <= limit) {
            try {
                byte[] bytes = Request.asInputStream(request).readNBytes(limit + 1);
                if (bytes.length <= limit) {
                    return bytes;
                }
            } catch (IOException e) {
                throw new Refusal(
                        HttpStatus.REQUEST_TIMEOUT_408, "The request's body broke off: " + Failures.describe(e));
            }
        }
        throw new Refusal(
                HttpStatus.PAYLOAD_TOO_LARGE_413, "The request's body is over the limit of " + limit + " bytes.");
    }
}
