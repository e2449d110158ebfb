package dev.lakehouse.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehouse.LakeScan;
import dev.lakehouse.LakeTable;
import dev.lakehouse.ScanPlan;
import dev.lakehouse.ScanPlan.Pruning;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class PruningTest extends LakeTest {
    @Test
    void manifestsAndFilesAreSkippedByPartitionAndByBounds() {
        LakeTable orders = newOrders().partitionBy("day(placed_at)").create();
        orders.append(orders(0, 48));
        orders.append(orders(48, 120));

        ScanPlan byDay = orders.scan()
                .where("placed_at between '2026-01-04' and '2026-01-04 12:00'")
                .explain();
        assertThat(byDay.manifests()).isEqualTo(new Pruning(2, 1));
        assertThat(byDay.files()).isEqualTo(new Pruning(3, 2));
        assertThat(byDay.toString()).contains("files:", "2 of 3 skipped", "placed_at >= '2026-01-04'");
        assertThat(orders.scan().where("id = 50").explain().files()).isEqualTo(new Pruning(5, 4));
    }

    @Test
    void bucketsAreSkippedForListsOfAnyLength() {
        LakeTable orders = newOrders().partitionBy("bucket(8, id)").create();
        orders.append(orders(0, 10_000));
        Function<Long, Integer> bucket = Transforms.<Long>bucket(8).bind(Types.LongType.get());
        List<Long> wanted = LongStream.range(0, 10_000)
                .filter(id -> bucket.apply(id) == 3)
                .boxed()
                .toList();

        LakeScan scan = orders.scan().where("id in (?)", wanted);

        assertThat(scan.explain().files()).isEqualTo(new Pruning(8, 7));
        assertThat(ids(scan)).isEqualTo(wanted);
    }

    @Test
    void rowGroupsAndPagesAreSkippedByTheirBounds() {
        LakeTable orders = newOrders()
                .property("write.parquet.row-group-size-bytes", "800000")
                .property("write.parquet.page-row-limit", "1000")
                .create();
        orders.append(orders(0, 60_000));

        LakeScan scan = orders.scan().where("id in (20500, 39999)");

        assertThat(scan.explain().rowGroupsByStatistics()).isEqualTo(new Pruning(3, 2));
        assertThat(scan.explain().rowsByPageIndex()).isEqualTo(new Pruning(20_000, 18_000));
        assertThat(scan.list(Order.class)).containsExactly(order(20_500), order(39_999));
    }

    @Test
    void aDictionaryRulesOutAValueBetweenTheBounds() {
        LakeTable orders = newOrders().create();
        orders.append(orders(0, 1000));

        assertThat(orders.scan().where("customer = 'customer-33'").explain().rowGroupsByDictionary())
                .isEqualTo(new Pruning(1, 1));
        assertThat(orders.scan().where("customer like '%x%'").explain().rowGroupsByDictionary())
                .isEqualTo(new Pruning(1, 1));
        assertThat(orders.scan().where("customer = 'customer-3'").count()).isEqualTo(100);
    }

    @Test
    void aBloomFilterRulesOutAValueBetweenTheBounds() {
        LakeTable orders = newOrders()
                .property("write.parquet.bloom-filter-enabled.column.total", "true")
                .create();
        orders.append(orders(0, 1000));

        assertThat(orders.scan().where("total = 10.01").explain().rowGroupsByBloomFilter())
                .isEqualTo(new Pruning(1, 1));
        assertThat(ids(orders.scan().where("total = 10"))).containsExactly(40L);
    }
}
