package dev.lakehouse.core.jobs;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lakehouse.Filter;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.JobStatus;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.MaintenanceResult;
import dev.lakehouse.MaintenanceResult.Compacted;
import dev.lakehouse.MaintenanceResult.Copied;
import dev.lakehouse.MaintenanceResult.Erased;
import dev.lakehouse.MaintenanceResult.Expired;
import dev.lakehouse.MaintenanceResult.FilesAdded;
import dev.lakehouse.MaintenanceResult.FilesRemoved;
import dev.lakehouse.MaintenanceResult.FilesRewritten;
import dev.lakehouse.MaintenanceResult.RowsDeleted;
import dev.lakehouse.MaintenanceResult.Statistics;
import dev.lakehouse.MaintenanceResult.Verified;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.filter.FilterJson;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.adopt.AddFiles;
import dev.lakehouse.core.maintenance.cleanup.ExpireSnapshots;
import dev.lakehouse.core.maintenance.cleanup.Purge;
import dev.lakehouse.core.maintenance.cleanup.RemoveOrphans;
import dev.lakehouse.core.maintenance.cleanup.Verify;
import dev.lakehouse.core.maintenance.copy.CopyTable;
import dev.lakehouse.core.maintenance.retention.Erase;
import dev.lakehouse.core.maintenance.retention.Retain;
import dev.lakehouse.core.maintenance.rewrite.Compact;
import dev.lakehouse.core.maintenance.rewrite.RewriteDeletes;
import dev.lakehouse.core.maintenance.rewrite.RewriteManifests;
import dev.lakehouse.core.maintenance.statistics.ComputePartitionStatistics;
import dev.lakehouse.core.maintenance.statistics.ComputeStatistics;
import dev.lakehouse.core.metastore.JobBoard;
import dev.lakehouse.core.metastore.Ownership;
import dev.lakehouse.core.pipeline.Blueprint;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** Writes operations and their results as the JSON that the metastore keeps. The names here and of the records' components are that format. */
final class JobJson {
    /** A run of a pipeline. It is no operation on one table, and cannot be asked for over REST. */
    static final String REFRESH = "refresh";

    private static final int MAX_LISTED = 1000;

    private record Kind(
            String name, Class<? extends Operation<?>> operation, Class<? extends MaintenanceResult> result) {}

    private static final List<Kind> KINDS = List.of(
            new Kind("compact", Compact.class, Compacted.class),
            new Kind("expireSnapshots", ExpireSnapshots.class, Expired.class),
            new Kind("removeOrphans", RemoveOrphans.class, FilesRemoved.class),
            new Kind("rewriteManifests", RewriteManifests.class, FilesRewritten.class),
            new Kind("rewriteDeletes", RewriteDeletes.class, FilesRewritten.class),
            new Kind("computeStatistics", ComputeStatistics.class, Statistics.class),
            new Kind(
                    "computePartitionStatistics",
                    ComputePartitionStatistics.class,
                    MaintenanceResult.PartitionStatistics.class),
            new Kind("addFiles", AddFiles.class, FilesAdded.class),
            new Kind("retain", Retain.class, RowsDeleted.class),
            new Kind("erase", Erase.class, Erased.class),
            new Kind("copyTo", CopyTable.class, Copied.class),
            new Kind("purge", Purge.class, FilesRemoved.class),
            new Kind("verify", Verify.class, Verified.class));

    /** The options of the operations that need none. */
    private static final List<Operation<?>> DEFAULTS = List.of(
            Compact.DEFAULT,
            new ExpireSnapshots(null, null, null, List.of()),
            RemoveOrphans.DEFAULT,
            new ComputeStatistics(List.of()));

    private final ObjectMapper mapper;

    JobJson() {
        SimpleModule values = new SimpleModule();
        convert(values, Filter.class, FilterJson::write, FilterJson::read);
        convert(
                values,
                Duration.class,
                duration -> TextNode.valueOf(duration.toString()),
                json -> Duration.parse(json.asText()));
        convert(values, Instant.class, time -> TextNode.valueOf(time.toString()), json -> Instant.parse(json.asText()));
        convert(
                values,
                Type.class,
                type -> TextNode.valueOf(SchemaParser.toJson(new Schema(NestedField.optional(0, "value", type)))),
                json -> SchemaParser.fromJson(json.asText()).columns().get(0).type());
        this.mapper = JsonMapper.builder()
                .addModule(values)
                .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
                .build();
    }

    private static <T> void convert(
            SimpleModule module, Class<T> type, Function<T, JsonNode> write, Function<JsonNode, T> read) {
        module.addSerializer(type, new JsonSerializer<>() {
            @Override
            public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                out.writeTree(write.apply(value));
            }
        });
        module.addDeserializer(type, new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
                return read.apply(context.readTree(in));
            }
        });
    }

    JobBoard.Request request(TableVersion table, Operation<?> operation) {
        Kind kind = KINDS.stream()
                .filter(one -> one.operation().isInstance(operation))
                .findFirst()
                .orElseThrow();
        return new JobBoard.Request(
                table.name().toString(),
                Ownership.key(table.metadata()),
                kind.name(),
                mapper.valueToTree(operation).toString());
    }

    /** The job is listed under the last step's table, and only others of its pipeline wait for it. */
    JobBoard.Request request(Blueprint pipeline) {
        return new JobBoard.Request(
                pipeline.last().table(),
                "pipeline " + pipeline.name(),
                REFRESH,
                mapper.valueToTree(pipeline).toString());
    }

    Blueprint pipeline(JobBoard.Request request) {
        return read(request, () -> Blueprint.class);
    }

    Operation<?> operation(JobBoard.Request request) {
        return read(request, () -> kind(request.operation()).orElseThrow().operation());
    }

    /** An option that this release does not know may narrow the work, so such a job is left for a worker that does. */
    private <T> T read(JobBoard.Request request, Supplier<Class<? extends T>> type) {
        try {
            return mapper.readValue(request.json(), type.get());
        } catch (JsonProcessingException | NoSuchElementException e) {
            throw new LakehouseException(
                    "This release of Lakehouse does not understand the job. A newer one may have submitted it.", e);
        }
    }

    /** Reads what a caller wrote, who may leave options out. */
    Operation<?> requested(String name, JsonNode given) {
        Kind kind = kind(name)
                .orElseThrow(() -> new InvalidInputException("There is no operation " + Display.brief(name)
                        + ". There are: " + KINDS.stream().map(Kind::name).collect(Collectors.joining(", ")) + "."));
        ObjectNode options = DEFAULTS.stream()
                .filter(kind.operation()::isInstance)
                .<ObjectNode>map(mapper::valueToTree)
                .findFirst()
                .orElseGet(mapper::createObjectNode);
        given.propertyStream()
                .filter(option -> !option.getValue().isNull())
                .forEach(option -> options.set(option.getKey(), option.getValue()));
        RecordComponent[] known = kind.operation().getRecordComponents();
        Stream.of(known)
                .filter(option -> option.getType() == boolean.class)
                .forEach(flag -> options.putIfAbsent(flag.getName(), BooleanNode.FALSE));
        try {
            return mapper.readerFor(kind.operation())
                    .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                    .readValue(options);
        } catch (IOException e) {
            if (e.getCause() instanceof LakehouseException refusal) {
                throw refusal;
            }
            String at = e instanceof JsonMappingException wrong
                            && !wrong.getPath().isEmpty()
                    ? "The option " + Display.brief(wrong.getPath().get(0).getFieldName())
                            + " is unknown, missing or wrong. "
                    : "An option is wrong. ";
            throw new InvalidInputException(at + name + " takes "
                    + Stream.of(known).map(RecordComponent::getName).toList() + ".");
        }
    }

    String write(MaintenanceResult result) {
        JsonNode json = mapper.valueToTree(result);
        shortenLists(json);
        return json.toString();
    }

    private static void shortenLists(JsonNode json) {
        while (json instanceof ArrayNode list && list.size() > MAX_LISTED) {
            list.remove(list.size() - 1);
        }
        json.forEach(JobJson::shortenLists);
    }

    /** A job of a kind that this release does not know has no result. */
    JobStatus status(JobBoard.Entry entry) {
        JobStatus job = entry.status();
        try {
            Optional<Class<?>> kind = job.operation().equals(REFRESH)
                    ? Optional.of(MaintenanceResult.Refreshed.class)
                    : kind(job.operation()).map(Kind::result);
            MaintenanceResult result = entry.result() == null || kind.isEmpty()
                    ? null
                    : mapper.readerFor(kind.get())
                            .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                            .readValue(entry.result());
            return new JobStatus(
                    job.id(),
                    job.table(),
                    job.operation(),
                    job.state(),
                    job.attempts(),
                    job.submittedAt(),
                    job.startedAt(),
                    job.endedAt(),
                    job.error(),
                    result);
        } catch (JsonProcessingException e) {
            throw Failures.unreadable("the result of job " + job.id(), e);
        }
    }

    private static Optional<Kind> kind(String name) {
        return KINDS.stream().filter(kind -> kind.name().equals(name)).findFirst();
    }
}
