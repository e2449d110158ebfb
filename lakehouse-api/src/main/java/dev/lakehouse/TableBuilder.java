package dev.lakehouse;

import org.apache.iceberg.Schema;

/**
 * Describes a table to create. Only the schema is required.
 *
 * <pre>{@code
 * LakeTable orders = lake.newTable("sales.orders")
 *         .schema(Order.class)
 *         .key("id")
 *         .partitionBy("day(placed_at)", "bucket(16, customer)")
 *         .sortBy("total desc nulls last")
 *         .createIfAbsent();
 * }</pre>
 */
public interface TableBuilder {
    /**
     * Takes the columns from a record or a bean. {@code placedAt} becomes {@code placed_at}, primitives become required
     * columns, and a {@code BigDecimal} needs {@link Decimal}.
     */
    TableBuilder schema(Class<?> type);

    /** Takes the columns, and the key if it has identifier fields, from an Iceberg schema. Field ids are assigned anew. */
    TableBuilder schema(Schema schema);

    /** Names the columns that identify a row. They become required. {@code append} does not check that keys are unique. */
    TableBuilder key(String... columns);

    /**
     * Partitions the table. Each term is a column or one of {@code year(c)}, {@code month(c)}, {@code day(c)},
     * {@code hour(c)}, {@code bucket(n, c)}, {@code truncate(width, c)} and {@code void(c)}.
     */
    TableBuilder partitionBy(String... terms);

    /**
     * Sorts the rows of each write. Each term is as in {@link #partitionBy}, then optionally {@code asc} or {@code desc},
     * then optionally {@code nulls first} or {@code nulls last}.
     */
    TableBuilder sortBy(String... terms);

    /** Sets an Iceberg table property, such as {@code write.target-file-size-bytes}. */
    TableBuilder property(String key, String value);

    /** Sets the Iceberg format version: 2, the default, or 3. */
    TableBuilder formatVersion(int version);

    /**
     * Creates the table.
     *
     * @throws AlreadyExistsException if the name is taken
     */
    LakeTable create();

    /**
     * Creates the table with some rows, in one commit. Unless a schema was given, it has the rows' columns.
     *
     * @throws AlreadyExistsException if the name is taken
     */
    Commit createFrom(Rows rows);

    /**
     * Does as {@link #createFrom} does or, if the name is taken, gives that table this description and just these rows,
     * in one commit. Its history, its branches and tags, and its other properties stay.
     */
    Commit createOrReplaceFrom(Rows rows);

    /**
     * Creates the table, or returns the one that has this name.
     *
     * @throws AlreadyExistsException showing the difference, if that table's schema or key does not suit this one
     */
    LakeTable createIfAbsent();
}
