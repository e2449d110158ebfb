package dev.lakehouse.openlineage;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.LakeEvent;
import dev.lakehouse.LakeListener;
import dev.lakehouse.MaintenanceResult;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.RunEvent.EventType;
import io.openlineage.client.OpenLineageClient;
import java.net.URI;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends an OpenLineage event as each step of a pipeline starts, and as it ends. The client stays the caller's to close. */
public final class OpenLineageEvents implements LakeListener {
    private final OpenLineage model = new OpenLineage(URI.create("pkg:maven/dev.lakehouse/lakehouse-core"));
    private final OpenLineageClient client;
    private final String namespace;

    /** {@code namespace} is that of the jobs and of the tables, and tells this lakehouse from others. */
    public OpenLineageEvents(OpenLineageClient client, String namespace) {
        this.client = requireNonNull(client, "client");
        this.namespace = requireNonNull(namespace, "namespace");
    }

    @Override
    public void onEvent(LakeEvent event) {
        if (event instanceof LakeEvent.StepStarted start) {
            emit(EventType.START, start, null);
        } else if (event instanceof LakeEvent.StepEnded end) {
            emit(end.result() == null ? EventType.FAIL : EventType.COMPLETE, end.start(), end.result());
        }
    }

    private void emit(EventType type, LakeEvent.StepStarted step, MaintenanceResult.Refreshed.@Nullable Step result) {
        OpenLineage.OutputDatasetBuilder output =
                model.newOutputDatasetBuilder().namespace(namespace).name(step.table());
        if (result != null) {
            output.outputFacets(model.newOutputDatasetOutputFacetsBuilder()
                    .outputStatistics(model.newOutputStatisticsOutputDatasetFacetBuilder()
                            .rowCount(result.writtenRows())
                            .build())
                    .build());
        }
        client.emit(model.newRunEventBuilder()
                .eventType(type)
                .eventTime(ZonedDateTime.now(ZoneOffset.UTC))
                .run(model.newRunBuilder().runId(step.id()).build())
                .job(model.newJobBuilder()
                        .namespace(namespace)
                        .name(step.pipeline() + "." + step.table())
                        .build())
                .inputs(step.sources().stream()
                        .map(source -> model.newInputDatasetBuilder()
                                .namespace(namespace)
                                .name(source)
                                .build())
                        .toList())
                .outputs(List.of(output.build()))
                .build());
    }
}
