package dev.lakehouse.core.jdbc;

import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.ListType;
import org.jspecify.annotations.Nullable;

/** One column of a JDBC result: its type here, and how to get its values with nothing rounded and no time zone applied. */
record JdbcColumn(Type type, Getter getter) {
    /** For a decimal that declares no size. A value that does not fit is an error. */
    private static final Type UNSIZED_DECIMAL = DecimalType.of(38, 18);

    private static final JdbcColumn TEXT = new JdbcColumn(Types.StringType.get(), ResultSet::getString);
    private static final JdbcColumn BYTES = new JdbcColumn(Types.BinaryType.get(), ResultSet::getBytes);

    /** The text of PostgreSQL's driver moves to the JVM's zone once a connection has run a query five times. */
    private static final JdbcColumn ZONED_TIME = new JdbcColumn(
            Types.StringType.get(),
            (row, position) -> Objects.toString(row.getObject(position, OffsetTime.class), null));

    /** By PostgreSQL's names, which are the only description of an array that JDBC has. */
    private static final Map<String, Type> ARRAY_ELEMENTS = Map.of(
            "_bool", Types.BooleanType.get(),
            "_int2", Types.IntegerType.get(),
            "_int4", Types.IntegerType.get(),
            "_int8", Types.LongType.get(),
            "_float4", Types.FloatType.get(),
            "_float8", Types.DoubleType.get(),
            "_text", Types.StringType.get(),
            "_varchar", Types.StringType.get(),
            "_bpchar", Types.StringType.get(),
            "_uuid", Types.UUIDType.get());

    interface Getter {
        @Nullable
        Object get(ResultSet row, int position) throws SQLException;
    }

    static JdbcColumn of(ResultSetMetaData columns, int position) throws SQLException {
        String name = String.valueOf(columns.getColumnTypeName(position)).toLowerCase(Locale.ROOT);
        int precision = columns.getPrecision(position);
        Type decimal = decimal(precision, columns.getScale(position));
        if (columns.getClass().getName().startsWith("org.sqlite.")) {
            return ofSqlite(name, columns.getColumnType(position), decimal);
        }
        boolean unsigned = name.contains("unsigned");
        // PostgreSQL's driver takes these for the same types without a zone, and money for a double.
        int code = switch (name) {
            case "timestamptz" -> java.sql.Types.TIMESTAMP_WITH_TIMEZONE;
            case "timetz" -> java.sql.Types.TIME_WITH_TIMEZONE;
            case "money" ->
                columns.getColumnType(position) == java.sql.Types.DECIMAL
                        ? java.sql.Types.DECIMAL
                        : java.sql.Types.VARCHAR;
            default -> columns.getColumnType(position);
        };
        return switch (code) {
            case java.sql.Types.BOOLEAN -> plain(Types.BooleanType.get());
            case java.sql.Types.BIT -> name.equals("bit") && precision != 1 ? TEXT : plain(Types.BooleanType.get());
            case java.sql.Types.TINYINT, java.sql.Types.SMALLINT, java.sql.Types.INTEGER ->
                plain(unsigned ? Types.LongType.get() : Types.IntegerType.get());
            case java.sql.Types.BIGINT -> plain(unsigned ? DecimalType.of(20, 0) : Types.LongType.get());
            case java.sql.Types.REAL -> plain(Types.FloatType.get());
            case java.sql.Types.FLOAT, java.sql.Types.DOUBLE -> plain(Types.DoubleType.get());
            case java.sql.Types.NUMERIC, java.sql.Types.DECIMAL -> plain(decimal);
            case java.sql.Types.DATE -> as(Types.DateType.get(), LocalDate.class);
            case java.sql.Types.TIME -> as(Types.TimeType.get(), LocalTime.class);
            case java.sql.Types.TIME_WITH_TIMEZONE -> ZONED_TIME;
            case java.sql.Types.TIMESTAMP -> as(Types.TimestampType.withoutZone(), LocalDateTime.class);
            case java.sql.Types.TIMESTAMP_WITH_TIMEZONE -> as(Types.TimestampType.withZone(), OffsetDateTime.class);
            case java.sql.Types.BINARY, java.sql.Types.VARBINARY, java.sql.Types.LONGVARBINARY, java.sql.Types.BLOB ->
                BYTES;
            default ->
                name.equals("uuid")
                        ? as(Types.UUIDType.get(), UUID.class)
                        : arrayOrText(name.equals("_numeric") ? decimal : ARRAY_ELEMENTS.get(name));
        };
    }

    /**
     * SQLite has only 64-bit numbers and no times, and its driver's type codes follow the first row. So this goes by the name that
     * the column declares.
     */
    private static JdbcColumn ofSqlite(String name, int code, Type decimal) {
        if (name.matches(".*\\b((tiny|small|medium|big|u)?int(eger|\\d+)?|bool(ean)?)\\b.*")) {
            return plain(Types.LongType.get());
        } else if (name.matches(".*(real|floa|doub).*")) {
            return plain(Types.DoubleType.get());
        } else if (name.matches("(num|dec).*")) {
            return new JdbcColumn(decimal, (row, position) -> {
                Object value = row.getObject(position);
                return value instanceof Double real && Double.isFinite(real) ? BigDecimal.valueOf(real) : value;
            });
        } else if (name.matches(".*(blob|binary).*") || code == java.sql.Types.BLOB) {
            return BYTES;
        }
        return new JdbcColumn(Types.StringType.get(), (row, position) -> {
            Object value = row.getObject(position);
            return value instanceof Number ? value.toString() : value;
        });
    }

    /** The driver converts nothing, and so a value of the wrong kind meets the checks of every write. */
    private static JdbcColumn plain(Type type) {
        return new JdbcColumn(type, ResultSet::getObject);
    }

    private static JdbcColumn as(Type type, Class<?> javaType) {
        return new JdbcColumn(type, (row, position) -> row.getObject(position, javaType));
    }

    private static Type decimal(int precision, int scale) {
        return precision < 1 || scale < 0 || scale > Math.min(precision, 38)
                ? UNSIZED_DECIMAL
                : DecimalType.of(Math.min(precision, 38), scale);
    }

    private static JdbcColumn arrayOrText(@Nullable Type element) {
        return element == null
                ? TEXT
                : new JdbcColumn(ListType.ofOptional(0, element), (row, position) -> {
                    Array array = row.getArray(position);
                    return array == null ? null : array.getArray();
                });
    }
}
