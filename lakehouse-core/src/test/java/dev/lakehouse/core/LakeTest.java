package dev.lakehouse.core;

import dev.lakehouse.Decimal;
import dev.lakehouse.LakeScan;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.Rows;
import dev.lakehouse.TableBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a lakehouse of its own. */
public abstract class LakeTest {
    @TempDir
    protected Path folder;

    protected Lakehouse lake;

    /** Describes the lakehouse in a folder. An extension may replace it, to run the same tests in another setting. */
    public Function<Path, Lakehouse.Builder> setting =
            home -> Lakehouse.builder().local(home);

    /** The row type of most tests. */
    public record Order(
            long id,
            String customer,
            @Decimal(precision = 12, scale = 2) BigDecimal total,
            Instant placedAt) {}

    /** Orders are an hour apart from the start of 2026, and belong to ten customers in turn. */
    protected static Order order(long id) {
        return new Order(
                id,
                "customer-" + id % 10,
                BigDecimal.valueOf(id * 25, 2),
                Instant.parse("2026-01-01T00:00:00Z").plusSeconds(3600 * id));
    }

    protected static List<Order> orders(long from, long to) {
        return LongStream.range(from, to).mapToObj(LakeTest::order).toList();
    }

    @BeforeEach
    void openLake() {
        lake = setting.apply(folder.resolve("lake")).build();
    }

    @AfterEach
    void closeLake() {
        Thread.interrupted();
        lake.close();
    }

    /** Replaces the lakehouse by one on the same folder, with other settings and empty caches. */
    protected void reopen(UnaryOperator<Lakehouse.Builder> settings) {
        lake.close();
        lake = settings.apply(setting.apply(folder.resolve("lake"))).build();
    }

    protected TableBuilder newOrders() {
        return lake.newTable("sales.orders").schema(Order.class);
    }

    /** Only Iceberg's own catalog makes such a table. */
    protected LakeTable ordersOfVersion1() {
        if (!lake.namespaceExists("sales")) {
            lake.createNamespace("sales");
        }
        lake.iceberg()
                .buildTable(
                        TableIdentifier.parse("sales.orders"),
                        lake.rows(Order.class, List.of()).schema())
                .withProperty("format-version", "1")
                .create();
        return lake.table("sales.orders");
    }

    protected static List<Long> ids(LakeScan scan) {
        return scan.select("id").list(Long.class);
    }

    /** Gives each row as Java prints a map. */
    protected static List<String> texts(Rows rows) {
        return rows.list().stream().map(row -> row.toMap().toString()).toList();
    }

    /** Lists the files in the warehouse whose names end in a suffix. */
    protected List<Path> files(String suffix) {
        Path warehouse = folder.resolve("lake/warehouse");
        try (Stream<Path> all = Files.exists(warehouse) ? Files.walk(warehouse) : Stream.empty()) {
            return all.filter(
                            path -> Files.isRegularFile(path) && path.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the orphans of any age. */
    protected static List<String> unreferencedFiles(LakeTable table) {
        return table.maintenance()
                .removeOrphans()
                .olderThan(Duration.ZERO)
                .allowRecent()
                .dryRun()
                .locations();
    }

    protected static List<DataFile> dataFiles(LakeTable table) {
        try (var tasks = table.iceberg().newScan().includeColumnStats().planFiles()) {
            return StreamSupport.stream(tasks.spliterator(), false)
                    .map(task -> task.file())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
