package dev.lakehouse.duckdb.query;

import dev.lakehouse.Filter;
import dev.lakehouse.LakeScan;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.column.SupportedTypes;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.filter.Binder;
import dev.lakehouse.core.read.FileTask;
import dev.lakehouse.core.read.TableReader;
import dev.lakehouse.core.read.TableScan;
import dev.lakehouse.core.read.Version;
import dev.lakehouse.core.sql.SqlEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** One place where a query reads a table, and what it needs there. */
final class TableUse implements Source {
    private final TableVersion table;
    private final Version version;
    private final Version.Pinned pinned;
    private final Set<String> names;
    private final List<Filter> filters = new ArrayList<>();
    private boolean needsAll;

    /** {@code names} comes to hold all those that the statement and its views mention. */
    TableUse(TableVersion table, Version version, Set<String> names) {
        this.table = table;
        this.version = version;
        this.pinned = version.pin(table);
        this.names = names;
    }

    TableVersion table() {
        return table;
    }

    Schema schema() {
        return pinned.schema();
    }

    /** Finds the one field that has a folded name. */
    static Optional<NestedField> field(StructType struct, String name) {
        List<NestedField> matches = struct.fields().stream()
                .filter(field -> Tree.fold(field.name()).equals(name))
                .toList();
        return matches.size() == 1 ? Optional.of(matches.get(0)) : Optional.empty();
    }

    @Override
    public Optional<Origin> column(String name) {
        return field(schema().asStruct(), name).map(field -> new Origin(this, field));
    }

    @Override
    public void needAll() {
        needsAll = true;
    }

    /** Adds a filter that is true for every row that the query can use. */
    void narrow(Filter filter) {
        filters.add(filter);
    }

    Filter filter() {
        return new Filter.And(
                filters.stream().filter(one -> !one.equals(Filter.all())).toList());
    }

    /** Returns the columns that may be used, and then any that say where a row is. */
    StructType columns() {
        List<NestedField> columns = new ArrayList<>();
        for (NestedField column : schema().columns()) {
            if (needsAll || names.contains(Tree.fold(column.name()))) {
                if (column(Tree.fold(column.name())).isEmpty()) {
                    throw new UnsupportedFeatureException("SQL cannot tell column '" + column.name() + "' of "
                            + table.name() + " from another that differs only in case. Rename one.");
                }
                columns.add(column);
            }
        }
        TableReader.METADATA_COLUMNS.columns().stream()
                .filter(column ->
                        names.contains(column.name()) && column(column.name()).isEmpty())
                .forEach(columns::add);
        SupportedTypes.check(columns);
        return StructType.of(columns);
    }

    List<FileTask> plan(TableReader reader) {
        return reader.plan(pinned.snapshot(), Binder.bind(filter(), schema().asStruct()));
    }

    /** Returns the scan that has the same filter. */
    LakeScan scan(SqlEngine.Host host) {
        return new TableScan(source(table, () -> table, host)).at(version).where(filter());
    }

    static TableScan.Source source(TableVersion table, Supplier<TableVersion> opened, SqlEngine.Host host) {
        return new TableScan.Source(
                table.name().toString(), opened, host.reads(), host.writes().rows());
    }
}
