package dev.lakehouse.server;

import dev.lakehouse.core.access.Act;
import dev.lakehouse.core.commit.TableVersion;
import java.util.List;
import org.apache.iceberg.exceptions.NoSuchPlanIdException;
import org.apache.iceberg.exceptions.NoSuchPlanTaskException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;

/** Plans scans for clients. Every plan is complete in its first reply, so the server holds nothing that only one replica would know. */
record ScanRoutes(Served lake) {
    List<Route> all() {
        return List.of(Route.of(Endpoint.V1_SUBMIT_TABLE_SCAN_PLAN, this::plan));
    }

    /** Clients are not told of these, and so spare themselves the calls. */
    static List<Route> unannounced() {
        return List.of(
                Route.of(Endpoint.V1_FETCH_TABLE_SCAN_PLAN, call -> {
                    throw new NoSuchPlanIdException("A plan is complete in its first reply, and is not kept.");
                }),
                Route.of(Endpoint.V1_FETCH_TABLE_SCAN_PLAN_TASKS, call -> {
                    throw new NoSuchPlanTaskException("This server hands out no plan tasks.");
                }),
                Route.of(Endpoint.V1_CANCEL_TABLE_SCAN_PLAN, call -> Reply.NO_CONTENT));
    }

    private Reply plan(Call call) {
        PlanTableScanRequest request = call.body(PlanTableScanRequest.class);
        TableVersion version = call.guard().open(Act.INSPECT, lake.tables().latest(call.table()));
        return new ScanPlanner(lake.parts().reads().workers(), ScanFilter.Residual.WHOLE).plan(request, version);
    }
}
