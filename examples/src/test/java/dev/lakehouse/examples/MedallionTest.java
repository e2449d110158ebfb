package dev.lakehouse.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.lakehouse.Lakehouse;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClientUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class MedallionTest {
    private static Path made;
    private static List<String> events;

    @BeforeAll
    static void run(@TempDir Path folder) throws Exception {
        Medallion.main(new String[] {folder.toString()});
        try (Stream<Path> inside = Files.list(folder)) {
            made = inside.findFirst().orElseThrow();
        }
        events = Files.readAllLines(made.resolve("lineage.jsonl"));
    }

    @Test
    void theRevenueCountsEachGoodOrderOnce() {
        try (Lakehouse lake = Lakehouse.local(made)) {
            assertThat(lake.sql("select day || ' ' || revenue from gold.revenue order by day")
                            .list(String.class))
                    .containsExactly("2026-03-02 60.50", "2026-03-03 99.90");
            assertThat(lake.table("ops.quarantine").scan().count()).isEqualTo(1);
            assertThat(lake.table("ops.unreadable").scan().count()).isEqualTo(1);
        }
    }

    @Test
    void eachStepStartsAndCompletesAsARunOfItsOwn() {
        List<OpenLineage.RunEvent> parsed =
                events.stream().map(OpenLineageClientUtils::runEventFromJson).toList();

        assertThat(parsed.subList(6, 12))
                .extracting(event -> event.getEventType() + " " + event.getJob().getName() + " from "
                        + event.getInputs().stream()
                                .map(OpenLineage.Dataset::getName)
                                .toList())
                .containsExactly(
                        "START orders.bronze.orders from []",
                        "COMPLETE orders.bronze.orders from []",
                        "START orders.silver.orders from [bronze.orders]",
                        "COMPLETE orders.silver.orders from [bronze.orders]",
                        "START orders.gold.revenue from [silver.orders]",
                        "COMPLETE orders.gold.revenue from [silver.orders]");
        assertThat(parsed.stream().map(event -> event.getRun().getRunId()).distinct())
                .hasSize(6);
    }

    @Test
    @EnabledIfSystemProperty(named = "lakehouse.openLineageSchema", matches = ".+")
    void theEventsFollowThePublishedSchema() throws IOException {
        var schema = SchemaRegistry.withDefaultDialect(
                        SpecificationVersion.DRAFT_2020_12,
                        registry -> registry.schemaRegistryConfig(SchemaRegistryConfig.builder()
                                .formatAssertionsEnabled(true)
                                .build()))
                .getSchema(Files.readString(Path.of(System.getProperty("lakehouse.openLineageSchema"))));

        assertThat(events)
                .isNotEmpty()
                .allSatisfy(event ->
                        assertThat(schema.validate(event, InputFormat.JSON)).isEmpty())
                .allSatisfy(event -> assertThat(schema.validate(event.replace("runId", "id"), InputFormat.JSON))
                        .isNotEmpty());
    }
}
