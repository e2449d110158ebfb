package dev.lakehouse.server;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.stream.Stream;

/** Every route of a server. */
final class Routes {
    private Routes() {}

    static List<Route> of(Served lake, PrometheusMeterRegistry meters, boolean vends, SqlRoutes.Limits limits) {
        Vending vending = new Vending(lake, vends);
        TableReplies replies = new TableReplies(lake, vending);
        List<Route> protocol = Stream.of(
                        new NamespaceRoutes(lake).all(),
                        new TableRoutes(lake, replies, meters).all(),
                        new CommitRoutes(lake, replies).all(),
                        new ViewRoutes(lake).all(),
                        vending.routes(),
                        new ScanRoutes(lake).all())
                .flatMap(List::stream)
                .toList();
        return Stream.of(
                        protocol,
                        ScanRoutes.unannounced(),
                        new ServiceRoutes(lake, protocol, meters).all(),
                        new TokenRoutes(lake.directory().principals()).all(),
                        new JobRoutes(lake).all(),
                        new OwnershipRoutes(lake).all(),
                        new GovernanceRoutes(lake).all(),
                        new SqlRoutes(lake, limits).all())
                .flatMap(List::stream)
                .toList();
    }
}
