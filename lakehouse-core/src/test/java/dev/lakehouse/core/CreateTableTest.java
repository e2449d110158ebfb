package dev.lakehouse.core;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.AlreadyExistsException;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeTable;
import dev.lakehouse.UnsupportedFeatureException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CreateTableTest extends LakeTest {
    @Test
    void aRecordGivesSnakeCaseColumnsAndSafeDefaults() {
        LakeTable orders = newOrders().key("id", "customer").create();

        assertThat(orders.schema().columns())
                .containsExactly(
                        required(1, "id", Types.LongType.get()),
                        required(2, "customer", Types.StringType.get()),
                        optional(3, "total", DecimalType.of(12, 2)),
                        optional(4, "placed_at", Types.TimestampType.withZone()));
        assertThat(orders.key()).containsExactly("id", "customer");
        assertThat(org.apache.iceberg.TableUtil.formatVersion(orders.iceberg())).isEqualTo(2);
        assertThat(orders.properties()).containsEntry("write.parquet.compression-codec", "zstd");
        assertThat(orders.currentSnapshot()).isEmpty();
        assertThat(orders.scan().list()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            customer              | identity
            year(placed_at)       | year
            months(placedAt)      | month
            DAY( placed_at )      | day
            hour(placed_at)       | hour
            bucket(4, id)         | bucket[4]
            bucket(customer, 4)   | bucket[4]
            truncate(100, total)  | truncate[100]
            truncate(9, customer) | truncate[9]
            void(id)              | void
            """)
    void everyTransformPartitions(String term, String transform) {
        LakeTable orders = newOrders().partitionBy(term).create();
        orders.append(orders(0, 50));

        assertThat(orders.spec().fields().get(0).transform()).hasToString(transform);
        assertThat(orders.scan().list(Order.class)).containsExactlyInAnyOrderElementsOf(orders(0, 50));
    }

    @Test
    void aSortOrderTakesDirectionsNullOrdersAndTransforms() {
        LakeTable orders =
                newOrders().sortBy("day(placed_at) DESC", "customer nulls last").create();

        assertThat(orders.sortOrder().fields())
                .extracting(Object::toString)
                .containsExactly("day(4) DESC NULLS LAST", "identity(2) ASC NULLS LAST");
    }

    @Test
    void aBadDescriptionNamesItsFaultAndCreatesNothing() {
        record Money(BigDecimal amount) {}
        record Node(String name, List<Node> children) {}

        assertThatThrownBy(() -> lake.newTable("a.t").create()).hasMessageContaining("schema(...)");
        assertThatThrownBy(() -> lake.newTable("a.t").schema(Money.class))
                .hasMessageContaining("Money.amount")
                .hasMessageContaining("@Decimal");
        assertThatThrownBy(() -> lake.newTable("a.t").schema(Node.class)).hasMessageContaining("contains itself");
        assertThatThrownBy(() -> newOrders().key("nope").create()).hasMessageContaining("no column 'nope'");
        assertThatThrownBy(() -> newOrders().partitionBy("week(placed_at)").create())
                .hasMessageContaining("week(placed_at)");
        assertThatThrownBy(() -> newOrders().partitionBy("day(customer)").create())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("string");
        assertThatThrownBy(() -> newOrders().partitionBy("bucket(0, id)").create())
                .isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> newOrders().formatVersion(4)).isInstanceOf(UnsupportedFeatureException.class);
        assertThatThrownBy(() -> newOrders()
                        .property("write.target-file-size-bytes", "1GB")
                        .create())
                .hasMessageContaining("'1GB'");
        assertThat(lake.tables()).isEmpty();
        assertThat(files("")).isEmpty();
    }

    @Test
    void createRefusesATakenName() {
        newOrders().create();

        assertThatThrownBy(() -> newOrders().create())
                .isInstanceOf(AlreadyExistsException.class)
                .hasMessageContaining("sales.orders");
        assertThat(files(".metadata.json")).hasSize(1);
    }

    @Test
    void createIfAbsentAcceptsATableThatHasEvolved() {
        LakeTable orders = newOrders().key("id").create();
        orders.append(orders(0, 2));
        orders.iceberg()
                .updateSchema()
                .addColumn("note", Types.StringType.get())
                .updateColumn("total", DecimalType.of(20, 2))
                .commit();

        assertThat(newOrders().key("id").createIfAbsent().scan().list(Order.class))
                .isEqualTo(orders(0, 2));
    }

    @Test
    void createIfAbsentShowsEveryDifference() {
        record Other(String customer, int total, boolean paid) {}
        newOrders().key("id").create();

        assertThatThrownBy(() -> lake.newTable("sales.orders")
                        .schema(Other.class)
                        .key("customer")
                        .createIfAbsent())
                .isInstanceOf(AlreadyExistsException.class)
                .hasMessageContainingAll(
                        "total: asked for int, the table has decimal(12, 2)",
                        "paid: asked for boolean",
                        "id: not asked for",
                        "key: asked for [customer], the table has [id]");
    }

    @Test
    void threadsThatRaceToCreateATableAllGetIt() {
        Threads.run(8, i -> newOrders().createIfAbsent().append(orders(i, i + 1)));

        assertThat(ids(lake.table("sales.orders").scan())).containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L);
    }

    @Test
    void propertiesAreSetCheckedAndRemoved() {
        LakeTable orders = newOrders().property("a", "1").create();
        orders.setProperty("b", "2");
        orders.removeProperty("a");

        assertThatThrownBy(() -> orders.setProperty("write.parquet.compression-codec", "zip"))
                .hasMessageContaining("'zip'");
        assertThatThrownBy(() -> orders.setProperty("commit.retry.total-timeout-ms", "5m"))
                .hasMessageContaining("'5m'");
        assertThatThrownBy(() -> orders.setProperty("schema.name-mapping.default", "{"))
                .isInstanceOf(InvalidInputException.class);
        assertThatThrownBy(() -> orders.setProperty("format-version", "4"))
                .isInstanceOf(UnsupportedFeatureException.class);
        assertThat(orders.properties())
                .containsEntry("b", "2")
                .containsEntry("write.parquet.compression-codec", "zstd")
                .doesNotContainKey("a");
    }

    @Test
    void versionThreeKeepsNanoseconds() {
        Schema schema = new Schema(optional(1, "at", Types.TimestampNanoType.withZone()));
        Instant at = Instant.parse("1969-12-31T23:59:59.999999999Z");
        assertThatThrownBy(() -> lake.newTable("a.t").schema(schema).create()).hasMessageContaining("formatVersion(3)");

        LakeTable table = lake.newTable("a.t")
                .schema(schema)
                .formatVersion(3)
                .partitionBy("day(at)")
                .create();
        table.append(List.of(Map.of("at", at)));
        assertThat(table.scan().where("at = ?", at).list(Instant.class)).containsExactly(at);
    }
}
