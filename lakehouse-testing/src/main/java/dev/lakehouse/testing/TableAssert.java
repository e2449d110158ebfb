package dev.lakehouse.testing;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.LakeTable;
import java.util.List;
import org.assertj.core.api.AbstractAssert;
import org.jspecify.annotations.Nullable;

/** Assertions on a table as it is when each is made. */
public final class TableAssert extends AbstractAssert<TableAssert, LakeTable> {
    TableAssert(LakeTable table) {
        super(requireNonNull(table, "table"), TableAssert.class);
    }

    /** Goes on to the table's rows. */
    public RowsAssert rows() {
        return new RowsAssert(actual.scan());
    }

    /** Checks the number of rows, without reading them into memory. */
    public TableAssert hasRowCount(long expected) {
        return has("rows", expected, actual.scan().count());
    }

    /** Checks the number of snapshots that the table keeps. */
    public TableAssert hasSnapshotCount(int expected) {
        return has("snapshots", expected, actual.snapshots().size());
    }

    /** Checks the number of live data files. */
    public TableAssert hasDataFileCount(long expected) {
        return has("data files", expected, actual.maintenance().health().dataFiles());
    }

    /** Checks the names of the columns, in order. */
    public TableAssert hasColumns(String... names) {
        return has("as its columns", List.of(names), RowsAssert.names(actual.schema()));
    }

    /** Checks the names of the key columns, in schema order. */
    public TableAssert hasKey(String... names) {
        return has("as its key", List.of(names), actual.key());
    }

    /** Checks one table property. */
    public TableAssert hasProperty(String key, String value) {
        return has("as its " + key, value, actual.properties().get(key));
    }

    /** Checks that every file that the table names is there, and whole. */
    public TableAssert isSound() {
        return has(
                "as its problems",
                List.of(),
                actual.maintenance().verify().run().problems());
    }

    private TableAssert has(String what, Object expected, @Nullable Object found) {
        if (!expected.equals(found)) {
            throw failureWithActualExpected(
                    found, expected, "Expected %s to have %s %s, but found %s.", actual.name(), expected, what, found);
        }
        return this;
    }
}
