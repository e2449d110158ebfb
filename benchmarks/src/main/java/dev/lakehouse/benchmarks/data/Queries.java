package dev.lakehouse.benchmarks.data;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;

/** What the filtered scan, the lookup and the deletes ask of {@link LineItem}. */
public final class Queries {
    public static final String FILTER = "l_shipdate >= ? and l_shipdate < ? and l_quantity < ?";
    public static final LocalDate SHIPPED_FROM = LocalDate.of(1994, 1, 1);
    public static final LocalDate SHIPPED_BEFORE = LocalDate.of(1995, 1, 1);
    public static final BigDecimal QUANTITY_BELOW = new BigDecimal("24.00");
    public static final List<String> FILTERED_COLUMNS = List.of("l_extendedprice", "l_discount");

    public static final String LOOKUP = "l_orderkey = ?";

    public static final String ONE_IN_SEVEN = "l_shipmode = 'AIR'";
    public static final String ONE_IN_TEN = "l_quantity <= 5";

    private static final int ORDERS = 1_500_000;

    /** Keys that exist. TPC-H uses the first 8 of every 32 numbers. */
    public static final List<Long> ORDER_KEYS = new Random(3)
            .ints(50_000, 1, ORDERS + 1)
            .mapToObj(order -> order / 8 * 32L + order % 8)
            .toList();

    private static final int DAYS = 1000;

    private Queries() {}

    /** Returns the key that a repetition looks up. */
    public static long orderKey(int repetition) {
        return ORDER_KEYS.get(repetition % ORDER_KEYS.size());
    }

    static boolean isAmongDays(LocalDate day) {
        return !day.isBefore(SHIPPED_FROM) && day.isBefore(SHIPPED_FROM.plusDays(DAYS));
    }

    /** Returns a query of another day for each repetition. */
    public static String oneDay(int repetition) {
        return "select l_returnflag, count(*), sum(l_extendedprice) from bench.data where l_shipdate = date '"
                + SHIPPED_FROM.plusDays(repetition * 37L % DAYS) + "' group by 1";
    }

    /** Returns a query of one row of a tiny table. Its function keeps it from being a mere scan. */
    public static String oneNation(int repetition) {
        return "select lower(n_name) from bench.nation where n_nationkey = " + repetition % 25;
    }
}
