package dev.lakehouse.duckdb;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehouse.LakeTable;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.Rows;
import dev.lakehouse.core.LakeTest;
import dev.lakehouse.core.column.Display;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Timeout;

/** Gives each test a lakehouse, and a short way to look at a result. */
@Timeout(60)
abstract class SqlTest extends LakeTest {
    /** Gives each row as its values with spaces between them. */
    List<String> rows(String sql, Object... parameters) {
        return lines(lake.sql(sql, parameters));
    }

    static List<String> lines(Rows rows) {
        return rows.list().stream()
                .map(row -> row.toMap().values().stream()
                        .map(value -> Display.text(value, 1000))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    void run(String... statements) {
        Stream.of(statements).forEach(lake::sql);
    }

    AbstractThrowableAssert<?, ?> refusal(String sql, Object... parameters) {
        return assertThatThrownBy(() -> lake.sql(sql, parameters).list(), "%s", sql)
                .isInstanceOf(LakehouseException.class);
    }

    /** Creates {@code sales.orders} with the ids 0 to 95, in a file for each of four days. */
    LakeTable fourDays() {
        LakeTable orders = newOrders().key("id").partitionBy("day(placed_at)").create();
        orders.append(orders(0, 96));
        return orders;
    }
}
