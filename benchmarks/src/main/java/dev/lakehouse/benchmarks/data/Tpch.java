package dev.lakehouse.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lakehouse.Lakehouse;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.NestedField;

/** The eight tables of TPC-H at scale 1, and its 22 queries, from the generator's own jar. */
public final class Tpch {
    private static final Pattern TABLE =
            Pattern.compile("(?i)(from|join|,)\\s+(" + String.join("|", tables()) + ")\\b");

    private Tpch() {}

    public static List<String> tables() {
        return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
    }

    /** Creates the tables in the namespace {@code bench}, and returns how many rows they have. */
    public static long create(Lakehouse lake) {
        return TpchTable.getTables().stream()
                .mapToLong(table -> create(lake, table))
                .sum();
    }

    private static <E extends TpchEntity> long create(Lakehouse lake, TpchTable<E> table) {
        List<TpchColumn<E>> columns = table.getColumns();
        Schema schema = new Schema(IntStream.range(0, columns.size())
                .mapToObj(i -> NestedField.required(i + 1, columns.get(i).getColumnName(), type(columns.get(i))))
                .toList());
        return lake.newTable("bench." + table.getTableName())
                .schema(schema)
                .create()
                .append(StreamSupport.stream(table.createGenerator(1, 1, 1).spliterator(), false)
                        .map(row -> columns.stream()
                                .collect(Collectors.toMap(TpchColumn::getColumnName, column -> value(column, row)))))
                .insertedRows();
    }

    private static Type type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> Types.LongType.get();
            case INTEGER -> Types.IntegerType.get();
            case DATE -> Types.DateType.get();
            case DOUBLE -> DecimalType.of(15, 2);
            case VARCHAR -> Types.StringType.get();
        };
    }

    private static <E extends TpchEntity> Object value(TpchColumn<E> column, E row) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> Long.valueOf(column.getIdentifier(row));
            case INTEGER -> Integer.valueOf(column.getInteger(row));
            case DATE -> LocalDate.ofEpochDay(column.getDate(row));
            case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2);
            case VARCHAR -> column.getString(row);
        };
    }

    /** Returns the queries in words that every contestant reads. The one that makes a view gets a WITH instead. */
    public static List<String> queries() {
        return IntStream.rangeClosed(1, 22)
                .mapToObj(Tpch::text)
                .map(sql -> TABLE.matcher(sql.replaceAll("--.*", ""))
                        .replaceAll("$1 bench.$2")
                        .replaceAll("(?i)decimal '([\\d.]+)'", "$1")
                        .replaceAll("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                        .replace(";", ""))
                .toList();
    }

    private static String text(int number) {
        try (InputStream in = requireNonNull(TpchTable.class.getResourceAsStream("queries/q" + number + ".sql"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
