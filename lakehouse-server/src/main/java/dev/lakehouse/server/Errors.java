package dev.lakehouse.server;

import dev.lakehouse.AlreadyExistsException;
import dev.lakehouse.CancelledException;
import dev.lakehouse.CommitConflictException;
import dev.lakehouse.CommitUnknownException;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.PermissionDeniedException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.flow.Failures;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchPlanIdException;
import org.apache.iceberg.exceptions.NoSuchPlanTaskException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpStatus;
import org.slf4j.LoggerFactory;

/** Turns failures into the protocol's errors. A status below 500 tells a client that nothing was committed, and lets it delete its files. */
final class Errors {
    private static final int MAX_MESSAGE_LENGTH = 2000;

    /** Clients know these by their simple names. */
    private static final Map<Class<?>, Integer> ICEBERGS = Map.ofEntries(
            Map.entry(IllegalArgumentException.class, 400),
            Map.entry(ValidationException.class, 400),
            Map.entry(NotAuthorizedException.class, 401),
            Map.entry(NoSuchNamespaceException.class, 404),
            Map.entry(NoSuchTableException.class, 404),
            Map.entry(NoSuchViewException.class, 404),
            Map.entry(NoSuchPlanIdException.class, 404),
            Map.entry(NoSuchPlanTaskException.class, 404),
            Map.entry(org.apache.iceberg.exceptions.AlreadyExistsException.class, 409),
            Map.entry(NamespaceNotEmptyException.class, 409),
            Map.entry(CommitFailedException.class, 409),
            Map.entry(UnprocessableEntityException.class, 422));

    private Errors() {}

    /** Calls one of Iceberg's builders, which report a request that makes no sense as an illegal state, or as unsupported. */
    static <T> T building(Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalStateException | UnsupportedOperationException e) {
            throw new InvalidInputException(Failures.describe(e), e);
        }
    }

    static Reply replyTo(RuntimeException failure) {
        String message = Failures.describe(failure);
        Throwable original =
                failure instanceof LakehouseException && failure.getCause() != null ? failure.getCause() : failure;
        Integer status = ICEBERGS.get(original.getClass());
        if (failure instanceof Refusal refusal) {
            return reply(refusal.status(), "RESTException", message);
        } else if (failure instanceof CommitUnknownException || failure instanceof CommitStateUnknownException) {
            return serverError("CommitStateUnknownException", message, failure);
        } else if (failure instanceof PermissionDeniedException) {
            return reply(403, "ForbiddenException", message);
        } else if (failure instanceof CancelledException) {
            return reply(503, "ServiceUnavailableException", message);
        } else if (status != null && (status != 400 || !(failure instanceof LakehouseException))) {
            return reply(status, original.getClass().getSimpleName(), String.valueOf(original.getMessage()));
        } else if (failure instanceof CommitConflictException) {
            return reply(409, "CommitFailedException", message);
        } else if (failure instanceof AlreadyExistsException) {
            return reply(409, "AlreadyExistsException", message);
        } else if (failure instanceof NotFoundException) {
            return reply(404, "NoSuchObjectException", message);
        } else if (failure instanceof InvalidInputException
                || failure instanceof UnsupportedFeatureException
                || failure instanceof IllegalArgumentException
                || failure instanceof HttpException) {
            return reply(400, "BadRequestException", message);
        }
        return serverError(
                "ServiceFailureException",
                failure instanceof LakehouseException ? message : "The server has failed. Its log says why.",
                failure);
    }

    private static Reply serverError(String type, String message, RuntimeException failure) {
        LoggerFactory.getLogger(Errors.class).warn("A request has failed", failure);
        return reply(500, type, message);
    }

    static Reply reply(int status, String type, String message) {
        ErrorResponse error = ErrorResponse.builder()
                .responseCode(status)
                .withType(type)
                .withMessage(
                        message.length() > MAX_MESSAGE_LENGTH
                                ? message.substring(0, MAX_MESSAGE_LENGTH) + "..."
                                : message)
                .build();
        Reply reply = Reply.json(status, Json.write(error));
        return status == HttpStatus.UNAUTHORIZED_401 ? reply.with("WWW-Authenticate", "Bearer") : reply;
    }
}
