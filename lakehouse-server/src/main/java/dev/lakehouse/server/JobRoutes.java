package dev.lakehouse.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.jobs.GuardedJobs;
import dev.lakehouse.core.jobs.JobQueue;
import dev.lakehouse.core.maintenance.Operation;
import dev.lakehouse.core.maintenance.Subject;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.metastore.Ownership;
import dev.lakehouse.core.metastore.Pointers;
import dev.lakehouse.core.metastore.RestJobs;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.iceberg.util.JsonUtil;

/** The job queue. What is submitted here runs on the workers of whoever has the metastore open. */
record JobRoutes(Served lake) {
    List<Route> all() {
        return List.of(
                Route.ours("POST", "jobs", this::submit)
                        .replaying((call, id) -> id == null ? Reply.of(Map.of()) : status(Long.parseLong(id), call)),
                Route.ours(
                        "GET",
                        "jobs",
                        call -> Reply.of(Map.of(
                                "jobs",
                                jobs(call).entries().stream()
                                        .map(RestJobs::toJson)
                                        .toList()))),
                Route.ours("GET", "jobs/{id}", call -> status(id(call), call)),
                Route.ours(
                        "POST",
                        "jobs/{id}/cancel",
                        call -> Reply.of(
                                Map.of("cancelled", jobs(call).get(id(call)).cancel()))),
                Route.ours(
                        "GET",
                        "time",
                        call -> Reply.of(Map.of("now", queue().board().now().toString()))));
    }

    private Reply submit(Call call) {
        JsonNode request = call.json();
        if (!request.path("options").isObject() && request.hasNonNull("options")) {
            throw new InvalidInputException("The options have to be an object.");
        }
        Operation<?> operation = queue().parse(JsonUtil.getString("operation", request), request.path("options"));
        Subject subject = GuardedJobs.clear(
                call.guard(), lake.parts().subject(Identifiers.table(JsonUtil.getString("table", request))), operation);
        operation.locations().forEach(lake.confinement()::checkInWarehouse);
        String uuid = JsonUtil.getStringOrNull("table-uuid", request);
        if (uuid != null && !uuid.equals(Ownership.key(subject.metadata()))) {
            throw Pointers.Kind.TABLE.missing(subject.table().name());
        } else if (!request.has(RestJobs.UNLESS_RECENT)) {
            return submitted(queue().submit(subject, operation));
        }
        OptionalLong id =
                queue().submitUnless(RestJobs.recent(request.get(RestJobs.UNLESS_RECENT)), subject, operation);
        return id.isPresent() ? submitted(id.getAsLong()) : Reply.of(Map.of());
    }

    private Reply submitted(long id) {
        return Reply.of(RestJobs.toJson(queue().board().find(id).orElseThrow()));
    }

    private Reply status(long id, Call call) {
        return Reply.of(RestJobs.toJson(jobs(call).entry(id)));
    }

    private GuardedJobs jobs(Call call) {
        return lake.parts().guardedBy(call.guard()).guardedJobs();
    }

    private static long id(Call call) {
        return Long.parseLong(call.variable("id"));
    }

    private JobQueue queue() {
        return lake.parts().jobs();
    }
}
