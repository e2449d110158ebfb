package dev.lakehouse.core.metastore;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/**
 * The namespaces of one catalog. One exists if it has properties, tables or a namespace below it. Names are compared
 * with {@code =} alone: LIKE would read {@code _} and {@code %} as wildcards and, on SQLite, ignore case.
 */
public final class Namespaces implements NamespaceDirectory {
    /** The property by which Iceberg's JDBC catalog marks a namespace that has no other. */
    private static final String MARKER = "exists";

    private static final int MAX_KEY_LENGTH = 255;
    private static final int MAX_VALUE_LENGTH = 1000;

    private final Database database;
    private final String catalog;

    public Namespaces(Database database, String catalog) {
        this.database = database;
        this.catalog = catalog;
    }

    @Override
    public List<Namespace> all() {
        return database.read(this::all).stream().map(Identifiers::stored).toList();
    }

    public List<Namespace> childrenOf(Namespace parent) {
        List<Namespace> all = all();
        if (!parent.isEmpty() && !all.contains(parent)) {
            throw missing(parent);
        }
        return all.stream()
                .filter(child -> child.length() == parent.length() + 1
                        && Arrays.equals(child.levels(), 0, parent.length(), parent.levels(), 0, parent.length()))
                .toList();
    }

    public void require(Namespace namespace) {
        if (!all().contains(namespace)) {
            throw missing(namespace);
        }
    }

    @Override
    public boolean exists(Namespace namespace) {
        return database.read(this::all).contains(Identifiers.key(namespace));
    }

    @Override
    public void create(Namespace namespace, Map<String, String> properties) {
        Identifiers.checkNew(namespace);
        database.writeAlone(database.signed(sql -> {
            if (all(sql).contains(Identifiers.key(namespace))) {
                throw new AlreadyExistsException("Namespace already exists: %s", namespace);
            }
            return put(sql, namespace, properties);
        }));
    }

    @Override
    public boolean drop(Namespace namespace) {
        String name = Identifiers.key(namespace);
        return database.writeAlone(database.signed(sql -> {
            List<String> tables = sql.column(
                    "SELECT table_name FROM $.iceberg_tables WHERE catalog_name = ? AND table_namespace = ?",
                    catalog,
                    name);
            long children = all(sql).stream()
                    .filter(other -> other.startsWith(name + "."))
                    .count();
            if (!tables.isEmpty() || children > 0) {
                throw new NamespaceNotEmptyException(
                        "Namespace %s is not empty. It holds %d tables and %d namespaces",
                        name, tables.size(), children);
            }
            new RuleTable(database, catalog).forgetNamespace(sql, namespace);
            return sql.update(
                            "DELETE FROM $.iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ?",
                            catalog,
                            name)
                    > 0;
        }));
    }

    @Override
    public Map<String, String> properties(Namespace namespace) {
        return database.read(sql -> {
            require(sql, namespace);
            Map<String, String> properties = new TreeMap<>();
            for (List<String> row : sql.rows(
                    "SELECT property_key, property_value FROM $.iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ? AND property_key <> ?",
                    catalog,
                    Identifiers.key(namespace),
                    MARKER)) {
                properties.put(row.get(0), row.get(1));
            }
            return Collections.unmodifiableMap(properties);
        });
    }

    @Override
    public void update(Namespace namespace, Map<String, String> set, Set<String> removed) {
        database.writeAlone(database.signed(sql -> {
            require(sql, namespace);
            for (String key : removed) {
                sql.update(
                        "DELETE FROM $.iceberg_namespace_properties WHERE catalog_name = ? AND namespace = ? AND property_key = ?",
                        catalog,
                        Identifiers.key(namespace),
                        key);
            }
            return put(sql, namespace, set);
        }));
    }

    /** Records a namespace and its parents, so that they outlive what is in them. */
    void mark(Sql sql, Namespace namespace) throws SQLException {
        for (String name : withParents(Identifiers.key(namespace))) {
            upsert(sql, name, MARKER, "true");
        }
    }

    void require(Sql sql, Namespace namespace) throws SQLException {
        if (!Identifiers.isStorable(namespace) || !all(sql).contains(Identifiers.key(namespace))) {
            throw missing(namespace);
        }
    }

    private static NoSuchNamespaceException missing(Namespace namespace) {
        return new NoSuchNamespaceException("Namespace does not exist: %s", namespace);
    }

    private boolean put(Sql sql, Namespace namespace, Map<String, String> properties) throws SQLException {
        mark(sql, namespace);
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String key = property.getKey();
            if (key.equals(MARKER)
                    || key.length() > MAX_KEY_LENGTH
                    || property.getValue().length() > MAX_VALUE_LENGTH) {
                throw new InvalidInputException("The namespace property " + Display.brief(key)
                        + " cannot be stored. A key has at most " + MAX_KEY_LENGTH + " characters and is not '" + MARKER
                        + "', and a value has at most " + MAX_VALUE_LENGTH + ".");
            }
            upsert(sql, Identifiers.key(namespace), key, property.getValue());
        }
        return true;
    }

    private void upsert(Sql sql, String namespace, String key, String value) throws SQLException {
        sql.update("""
                INSERT INTO $.iceberg_namespace_properties (catalog_name, namespace, property_key, property_value)
                VALUES (?, ?, ?, ?)
                ON CONFLICT (catalog_name, namespace, property_key)
                DO UPDATE SET property_value = excluded.property_value""", catalog, namespace, key, value);
    }

    private Set<String> all(Sql sql) throws SQLException {
        Set<String> names = new TreeSet<>();
        for (String name : sql.column("""
                SELECT namespace FROM $.iceberg_namespace_properties WHERE catalog_name = ?
                UNION SELECT table_namespace FROM $.iceberg_tables WHERE catalog_name = ?""", catalog, catalog)) {
            names.addAll(withParents(name));
        }
        return names;
    }

    private static List<String> withParents(String name) {
        return IntStream.rangeClosed(1, name.length())
                .filter(end -> end == name.length() || name.charAt(end) == '.')
                .mapToObj(end -> name.substring(0, end))
                .toList();
    }
}
