package dev.lakehouse.core.metastore;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.jspecify.annotations.Nullable;

/** For each table, or for each view, of one catalog: the location of its current metadata file. */
public final class Pointers {
    /** A query for a table's location, given its catalog, namespace and name. */
    static final String OF_TABLE =
            "SELECT metadata_location FROM $.iceberg_tables WHERE COALESCE(iceberg_type, 'TABLE') = 'TABLE' AND catalog_name = ? AND table_namespace = ? AND table_name = ?";

    private final Database database;
    private final String catalog;
    private final Namespaces namespaces;
    private final Kind kind;
    private final String kindOfRow;

    /** Tables and views share one set of names. */
    public enum Kind {
        TABLE("Table"),
        VIEW("View");

        private final String word;

        Kind(String word) {
            this.word = word;
        }

        public RuntimeException missing(TableIdentifier name) {
            return this == TABLE
                    ? new NoSuchTableException("Table does not exist: %s", name)
                    : new NoSuchViewException("View does not exist: %s", name);
        }
    }

    /** A pointer that is to move to a location, or to stay at it, if it is as expected. Null expects that there is none. */
    public record Swap(TableIdentifier name, @Nullable String expected, String location) {}

    public Pointers(Database database, String catalog, Namespaces namespaces, Kind kind) {
        this.database = database;
        this.catalog = catalog;
        this.namespaces = namespaces;
        this.kind = kind;
        // A read-only lakehouse cannot add the column to a catalog from before views.
        boolean typed = !database.isReadOnly()
                || database.read(sql -> sql.columns("iceberg_tables")).contains("iceberg_type");
        this.kindOfRow = typed ? "COALESCE(iceberg_type, 'TABLE')" : "'TABLE'";
    }

    public Optional<String> find(TableIdentifier name) {
        return database
                .read(sql -> sql.column("SELECT metadata_location FROM $.iceberg_tables WHERE " + isNamed(), key(name)))
                .stream()
                .findFirst();
    }

    public List<TableIdentifier> all() {
        return database
                .read(sql -> sql.rows(
                        "SELECT table_namespace, table_name FROM $.iceberg_tables WHERE " + isOfKind(), catalog))
                .stream()
                .map(row -> TableIdentifier.of(Identifiers.stored(row.get(0)), row.get(1)))
                .toList();
    }

    /** Returns the locations of the tables and views of all catalogs, but for one. */
    public List<String> allLocationsBut(TableIdentifier name) {
        return database.read(sql ->
                sql.column("SELECT metadata_location FROM $.iceberg_tables WHERE NOT (" + isNamed() + ")", key(name)));
    }

    public List<TableIdentifier> in(Namespace namespace) {
        return database.read(sql -> {
            namespaces.require(sql, namespace);
            return sql
                    .column(
                            "SELECT table_name FROM $.iceberg_tables WHERE " + isOfKind() + " AND table_namespace = ?",
                            catalog,
                            Identifiers.key(namespace))
                    .stream()
                    .map(name -> TableIdentifier.of(namespace, name))
                    .toList();
        });
    }

    /**
     * Makes all the swaps, or none. Any error but the last below means none.
     *
     * @throws CommitFailedException if a pointer has moved
     * @throws AlreadyExistsException if a new name is taken
     * @throws UncertainWriteException if they may have been made
     */
    public void swap(List<Swap> swaps) {
        // Taking rows in one order keeps two transactions from waiting for each other.
        List<Swap> ordered = swaps.stream()
                .sorted(Comparator.comparing(swap -> swap.name().toString()))
                .toList();
        Sql.Work<String> work = database.signed(sql -> {
            for (Swap swap : ordered) {
                if (swap.expected() == null) {
                    insert(sql, swap);
                } else {
                    move(sql, swap, swap.expected());
                }
            }
            // A request's receipt keeps this, so that a repetition gets the same reply.
            return swaps.get(0).location();
        });
        if (swaps.stream().anyMatch(swap -> swap.expected() == null)) {
            database.writeAlone(work);
        } else {
            database.write(work);
        }
    }

    public void rename(TableIdentifier from, TableIdentifier to) {
        Identifiers.checkNew(to);
        database.writeAlone(database.signed(sql -> {
            Optional<Kind> taken = holder(sql, to);
            if (taken.isPresent()) {
                throw new AlreadyExistsException(
                        "Cannot rename %s to %s. %s already exists", from, to, taken.get().word);
            }
            if (sql.update(
                            "UPDATE $.iceberg_tables SET table_namespace = ?, table_name = ? WHERE " + isNamed(),
                            Identifiers.key(to.namespace()),
                            to.name(),
                            catalog,
                            Identifiers.key(from.namespace()),
                            from.name())
                    == 0) {
                throw kind.missing(from);
            }
            namespaces.mark(sql, to.namespace());
            return true;
        }));
    }

    public boolean drop(TableIdentifier name) {
        return database.write(
                database.signed(sql -> sql.update("DELETE FROM $.iceberg_tables WHERE " + isNamed(), key(name)) == 1));
    }

    /** Drops a name only while it points to a location. */
    public boolean dropAt(TableIdentifier name, String location) {
        return database.write(database.signed(sql -> sql.update(
                        "DELETE FROM $.iceberg_tables WHERE metadata_location = ? AND " + isNamed(),
                        location,
                        catalog,
                        Identifiers.key(name.namespace()),
                        name.name())
                == 1));
    }

    private void move(Sql sql, Swap swap, String expected) throws SQLException {
        String statement =
                "UPDATE $.iceberg_tables SET previous_metadata_location = CASE metadata_location WHEN ? THEN previous_metadata_location ELSE metadata_location END, metadata_location = ? WHERE metadata_location = ? AND "
                        + isNamed();
        if (sql.update(
                        statement,
                        swap.location(),
                        swap.location(),
                        expected,
                        catalog,
                        Identifiers.key(swap.name().namespace()),
                        swap.name().name())
                != 1) {
            if (!holder(sql, swap.name()).equals(Optional.of(kind))) {
                throw kind.missing(swap.name());
            }
            throw new CommitFailedException(
                    "Cannot commit: stale %s metadata, as another writer changed %s",
                    kind.word.toLowerCase(Locale.ROOT), swap.name());
        }
    }

    private void insert(Sql sql, Swap swap) throws SQLException {
        TableIdentifier name = swap.name();
        Identifiers.checkNew(name);
        namespaces.mark(sql, name.namespace());
        if (sql.update("""
                INSERT INTO $.iceberg_tables (catalog_name, table_namespace, table_name, metadata_location, iceberg_type)
                VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""", catalog, Identifiers.key(name.namespace()), name.name(), swap.location(), kind.name())
                != 1) {
            Kind holder = holder(sql, name).orElse(kind);
            throw new AlreadyExistsException(
                    "%s%s already exists: %s", holder.word, holder == kind ? "" : " with same name", name);
        }
    }

    private Optional<Kind> holder(Sql sql, TableIdentifier name) throws SQLException {
        return sql
                .column(
                        "SELECT " + kindOfRow
                                + " FROM $.iceberg_tables WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?",
                        key(name))
                .stream()
                .findFirst()
                .map(Kind::valueOf);
    }

    private String isOfKind() {
        return kindOfRow + " = '" + kind + "' AND catalog_name = ?";
    }

    private String isNamed() {
        return isOfKind() + " AND table_namespace = ? AND table_name = ?";
    }

    private String[] key(TableIdentifier name) {
        return new String[] {catalog, Identifiers.key(name.namespace()), name.name()};
    }
}
