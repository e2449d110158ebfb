package dev.lakehouse.examples;

import static dev.lakehouse.QualityRule.expect;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.Pipeline;
import dev.lakehouse.openlineage.OpenLineageEvents;
import io.openlineage.client.OpenLineageClient;
import io.openlineage.client.transports.FileConfig;
import io.openlineage.client.transports.FileTransport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Raw JSON with bad rows and repeats becomes clean orders, and those become the revenue of each day. */
public final class Medallion {
    private static final String MONDAY = """
            {"id": 1, "total": 20.00, "placed_at": "2026-03-02T09:15:00Z", "version": 1}
            {"id": 2, "total": 35.50, "placed_at": "2026-03-02T11:40:00Z", "version": 1}
            {"id": 2, "total": 35.50, "placed_at": "2026-03-02T11:40:00Z", "version": 1}
            {"id": 3, "total": -8.00, "placed_at": "2026-03-02T12:05:00Z", "version": 1}
            {"id": 4, "total": 12.
            """;
    private static final String TUESDAY = """
            {"id": 1, "total": 25.00, "placed_at": "2026-03-02T09:15:00Z", "version": 2}
            {"id": 5, "total": 99.90, "placed_at": "2026-03-03T08:30:00Z", "version": 1}
            """;

    private Medallion() {}

    /** Takes a folder, in which it makes a new one for the lakehouse, the raw files and the lineage events. */
    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory(Files.createDirectories(Path.of(args[0])), "medallion");
        Path landing = Files.createDirectory(folder.resolve("landing"));
        OpenLineageClient client = new OpenLineageClient(
                new FileTransport(new FileConfig(folder.resolve("lineage.jsonl").toString())));
        try (Lakehouse lake = Lakehouse.builder()
                .local(folder)
                .listener(new OpenLineageEvents(client, "shop"))
                .build()) {
            Pipeline orders = lake.newPipeline("orders")
                    .load("bronze.orders", load -> load.from(landing).rejectsTo("ops.unreadable"))
                    .query("silver.orders", """
                            select id, total, cast(placed_at as date) as day from bronze.orders
                            qualify row_number() over (partition by id order by version desc) = 1""")
                    .expect(expect("positive", "total > 0").orQuarantine("ops.quarantine"))
                    .query("gold.revenue", "select day, sum(total) as revenue from silver.orders group by day");

            Files.writeString(landing.resolve("monday.jsonl"), MONDAY);
            orders.run().steps().forEach(System.out::println);
            Files.writeString(landing.resolve("tuesday.jsonl"), TUESDAY);
            orders.run().steps().forEach(System.out::println);

            System.out.println(lake.sql("from gold.revenue order by day").toText(10));
            System.out.println(lake.sql("select rule, row from ops.quarantine").toText(10));
            System.out.println(
                    lake.sql("select line, reason from ops.unreadable").toText(10));
            System.out.println("gold.revenue is made from " + lake.lineage().upstream("gold.revenue"));
        }
    }
}
