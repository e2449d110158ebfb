package dev.lakehouse.spark.connect;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.ErrorInfo;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.PermissionDeniedException;
import dev.lakehouse.StorageException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.spark.driver.Address;
import dev.lakehouse.spi.Secrets;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the failures of calls to Spark into this library's family. */
public record SparkErrors(Address address, Secrets secrets) {
    private static final int MAX_LENGTH = 1500;

    /** What Spark appends is about our wrapping of the statement, or about its own insides. */
    private static final Pattern APPENDIX = Pattern.compile(
            "(?s)(\\s*SQLSTATE: \\w+|\\n\\s*at |\\s*== SQL|\\nIf you did not qualify|;\\n|\\s*Driver stacktrace).*");

    /** {@code late} is thrown if the call has run out of time. */
    public LakehouseException translate(StatusRuntimeException failure, Supplier<LakehouseException> late) {
        if (Thread.currentThread().isInterrupted()) {
            return Cancellation.interrupted(null);
        }
        String message = Display.text(
                APPENDIX.matcher(secrets.hide(String.valueOf(failure.getStatus().getDescription())))
                        .replaceFirst("")
                        .replaceAll("\\s*\\n\\s*", " "),
                MAX_LENGTH);
        return switch (failure.getStatus().getCode()) {
            case DEADLINE_EXCEEDED -> late.get();
            case UNAUTHENTICATED ->
                new PermissionDeniedException("Spark at " + address + " refused the token. Give the right one, as in "
                        + address + "/;token=...");
            case INTERNAL, UNKNOWN -> ofSpark(details(failure), "Spark says: " + message);
            default ->
                new StorageException("Spark at " + address + " could not be reached, or has stopped: "
                        + secrets.describe(
                                Objects.requireNonNullElse(failure.getStatus().getCause(), failure))
                        + ". Check that a Spark Connect server runs there.");
        };
    }

    private static LakehouseException ofSpark(Map<String, String> details, String message) {
        String state = details.getOrDefault("sqlState", "");
        String classes = details.getOrDefault("classes", "");
        if (message.contains("org.apache.iceberg.spark.SparkCatalog") && message.contains("Cannot find")) {
            return new UnsupportedFeatureException(
                    "Spark lacks Iceberg's runtime. Add the jar org.apache.iceberg:iceberg-spark-runtime-4.1_2.13 to its class path.");
        } else if (Set.of("TABLE_OR_VIEW_NOT_FOUND", "PATH_NOT_FOUND")
                .contains(details.getOrDefault("errorClass", ""))) {
            return new NotFoundException(message);
        } else if (state.startsWith("0A") || classes.contains("UnsupportedOperationException")) {
            return new UnsupportedFeatureException(message);
        }
        // These classes of SQLSTATE are about cardinality, data, constraints, syntax and raise_error.
        boolean mistake = state.matches("(21|22|23|42|P0)...")
                || Stream.of("AnalysisException", "IllegalArgumentException", "ValidationException")
                        .anyMatch(classes::contains);
        return mistake ? new InvalidInputException(message) : new StorageException(message);
    }

    private static Map<String, String> details(StatusRuntimeException failure) {
        try {
            var status = requireNonNull(StatusProto.fromThrowable(failure));
            return status.getDetailsCount() == 0
                    ? Map.of()
                    : status.getDetails(0).unpack(ErrorInfo.class).getMetadataMap();
        } catch (InvalidProtocolBufferException ofAnotherKind) {
            return Map.of();
        }
    }
}
