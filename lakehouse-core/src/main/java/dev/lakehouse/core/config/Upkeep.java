package dev.lakehouse.core.config;

import dev.lakehouse.ClusterSize;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.MaintenancePolicy;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a manifest says about the running lakehouse: its name, its workers, automatic maintenance and its cluster's size. */
public record Upkeep(
        @Nullable Integer workers,
        @Nullable MaintenancePolicy policy,
        @Nullable String runAs,
        @Nullable ClusterSize clusterSize) {
    static final Upkeep UNSAID = new Upkeep(null, null, null, null);

    static Upkeep read(Node spec) {
        Node iceberg = spec.get("iceberg");
        Node block = iceberg.get("maintenance");
        MaintenancePolicy defaults = MaintenancePolicy.defaults();
        MaintenancePolicy policy = defaults.compacts(
                        block.get("compact").text().map(Boolean::parseBoolean).orElse(defaults.compacts()))
                .expireAfter(period(block.get("expireAfter"), defaults.snapshotAge()))
                .keepLast(block.get("keepLast").text().map(Integer::parseInt).orElse(defaults.snapshotsKept()))
                .removeOrphansEvery(period(block.get("removeOrphansEvery"), defaults.orphanInterval()));
        return new Upkeep(
                count(iceberg.get("sherpa").get("replicas")),
                block.get("enabled").text().filter(Boolean::parseBoolean).isPresent() ? policy : null,
                spec.get("runAsUser").text().orElse(null),
                clusterSize(iceberg.get("sparkCluster")));
    }

    private static @Nullable ClusterSize clusterSize(Node block) {
        Node executor = block.get("executor");
        return block.isGiven()
                ? new ClusterSize(jvm(block.get("driver")), jvm(executor), count(executor.get("instances")))
                : null;
    }

    private static ClusterSize.Jvm jvm(Node block) {
        return new ClusterSize.Jvm(
                count(block.get("cores")),
                block.get("memory").text().orElse(null),
                block.get("coreRequest").text().orElse(null),
                block.get("coreLimit").text().orElse(null));
    }

    private static @Nullable Integer count(Node node) {
        return node.text().map(Integer::parseInt).orElse(null);
    }

    private static @Nullable Duration period(Node node, @Nullable Duration otherwise) {
        String text = node.text().orElse(null);
        if (text == null || text.equals("never")) {
            return text == null ? otherwise : null;
        }
        return Periods.parse(text);
    }

    void applyTo(Lakehouse.Builder builder) {
        Optional.ofNullable(workers).ifPresent(builder::workers);
        Optional.ofNullable(runAs).ifPresent(builder::runAs);
        Optional.ofNullable(policy).ifPresent(builder::automaticMaintenance);
        Optional.ofNullable(clusterSize).ifPresent(builder::clusterSize);
    }
}
