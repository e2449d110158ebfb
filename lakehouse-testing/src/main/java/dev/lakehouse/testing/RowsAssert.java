package dev.lakehouse.testing;

import dev.lakehouse.Row;
import dev.lakehouse.Rows;
import dev.lakehouse.core.rows.ObjectRows;
import dev.lakehouse.core.rows.RowsContext;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.assertj.core.api.AbstractAssert;

/**
 * Assertions on rows. Expected ones are records, beans or maps, which are matched to the columns as in an append. So {@code
 * 1} equals {@code 1L}, and a column that they lack is expected to be null.
 */
public final class RowsAssert extends AbstractAssert<RowsAssert, Rows> {
    private final List<Row> rows;

    RowsAssert(Rows rows) {
        super(rows.cache(), RowsAssert.class);
        this.rows = actual.list();
    }

    static List<String> names(Schema schema) {
        return schema.columns().stream().map(NestedField::name).toList();
    }

    /** Checks that there is no row. */
    public RowsAssert isEmpty() {
        return hasRowCount(0);
    }

    /** Checks the number of rows. */
    public RowsAssert hasRowCount(long expected) {
        return check(
                rows.size() == expected,
                () -> "Expected " + expected + " rows, but found " + rows.size() + ":\n"
                        + actual.toText(Differences.MAX_SHOWN));
    }

    /** Checks the names of the columns, in order. */
    public RowsAssert hasColumns(String... names) {
        List<String> found = names(actual.schema());
        return check(
                found.equals(List.of(names)),
                () -> "Expected the columns " + List.of(names) + ", but found " + found + ".");
    }

    /** Checks that these rows are among the others. One that is given twice has to be there twice. */
    public RowsAssert contains(Object... expected) {
        Differences differences = Differences.between(asRows(expected), rows);
        return check(differences.missing().isEmpty(), differences::toString);
    }

    /** Checks that there are just these rows, in this order. */
    public RowsAssert containsExactly(Object... expected) {
        containsExactlyInAnyOrder(expected);
        List<Row> wanted = asRows(expected);
        int first = Arrays.mismatch(wanted.toArray(), rows.toArray());
        return check(
                first < 0,
                () -> "The rows are in another order. Row " + (first + 1) + " should be\n  " + wanted.get(first)
                        + "\nbut is\n  " + rows.get(first));
    }

    /** Checks that there are just these rows. */
    public RowsAssert containsExactlyInAnyOrder(Object... expected) {
        Differences differences = Differences.between(asRows(expected), rows);
        return check(differences.missing().isEmpty() && differences.unexpected().isEmpty(), differences::toString);
    }

    /** Checks that there are just the rows of a collection, in any order. */
    public RowsAssert hasSameRowsAs(Collection<?> expected) {
        return containsExactlyInAnyOrder(expected.toArray());
    }

    /** Checks that there are just the rows of another scan or query, in any order. */
    public RowsAssert hasSameRowsAs(Rows expected) {
        return hasSameRowsAs(expected.list());
    }

    private List<Row> asRows(Object[] objects) {
        return new ObjectRows(RowsContext.of(actual), actual.schema(), Arrays.asList(objects)).list();
    }

    private RowsAssert check(boolean holds, Supplier<String> message) {
        if (!holds) {
            throw failure("%s", message.get());
        }
        return this;
    }
}
