package dev.lakehouse.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Scan;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.exceptions.NoSuchPlanIdException;
import org.apache.iceberg.exceptions.NoSuchPlanTaskException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.PlanStatus;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.apache.iceberg.rest.responses.PlanTableScanResponse;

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
        Table table = lake.tables().latest(call.table()).draft();
        List<FileScanTask> tasks;
        if (request.startSnapshotId() != null) {
            tasks = tasks(
                    table.newIncrementalAppendScan()
                            .fromSnapshotExclusive(request.startSnapshotId())
                            .toSnapshot(request.endSnapshotId()),
                    request);
        } else {
            tasks = tasks(request.snapshotId() == null ? table.newScan() : scanAt(table, request), request);
        }
        return Reply.of(PlanTableScanResponse.builder(table.specs())
                .withPlanStatus(PlanStatus.COMPLETED)
                .withPlanId(UUID.randomUUID().toString())
                .withFileScanTasks(tasks)
                .build());
    }

    /** Iceberg binds names to the current schema only for a branch, so the snapshot is made the head of one, in memory. */
    private static TableScan scanAt(Table draft, PlanTableScanRequest request) {
        if (request.useSnapshotSchema()) {
            return draft.newScan().useSnapshot(request.snapshotId());
        }
        draft.manageSnapshots().setCurrentSnapshot(request.snapshotId()).commit();
        return draft.newScan();
    }

    private <T extends Scan<T, FileScanTask, ?>> List<FileScanTask> tasks(T start, PlanTableScanRequest request) {
        Expression filter = Objects.requireNonNullElse(request.filter(), Expressions.alwaysTrue());
        ScanFilter pruning = new ScanFilter(filter, start.schema(), request.caseSensitive());
        T scan = start.caseSensitive(request.caseSensitive())
                .filter(pruning.forStatistics())
                .planWith(lake.parts().reads().workers().requests());
        if (request.statsFields() != null) {
            scan = scan.includeColumnStats(request.statsFields());
        }
        List<FileScanTask> tasks = new ArrayList<>();
        try (CloseableIterable<FileScanTask> planned = scan.planFiles()) {
            planned.forEach(task -> pruning.apply(task).ifPresent(tasks::add));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return tasks;
    }
}
