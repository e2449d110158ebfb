package dev.lakehouse.core.access;

import static dev.lakehouse.Securable.Kind.TABLE;

import dev.lakehouse.core.commit.Directory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** The namespaces of a catalog and the names of its tables, as one caller may see and change them. It throws Iceberg's exceptions. */
public record GuardedNames(Directory directory, Guard guard) {
    public List<Namespace> namespaces() {
        return directory.namespaces().all().stream().filter(guard.sight()::has).toList();
    }

    public boolean hasNamespace(Namespace namespace) {
        return guard.sight().has(namespace) && directory.namespaces().exists(namespace);
    }

    public void createNamespace(Namespace namespace, Map<String, String> properties) {
        guard.require(Act.CREATE, Scope.named(namespace));
        directory.namespaces().create(namespace, properties);
        guard.own(Scope.of(namespace));
    }

    public boolean dropNamespace(Namespace namespace) {
        guard.require(Act.DROP, Scope.of(namespace));
        return directory.namespaces().drop(namespace);
    }

    public Map<String, String> properties(Namespace namespace) {
        guard.sight().require(namespace);
        return directory.namespaces().properties(namespace);
    }

    public void updateProperties(Namespace namespace, Map<String, String> set, Set<String> removed) {
        guard.require(Act.ALTER, Scope.of(namespace));
        directory.namespaces().update(namespace, set, removed);
    }

    public List<TableIdentifier> tables() {
        return guard.sight().among(TABLE, directory.tables());
    }

    public List<TableIdentifier> tables(Namespace namespace) {
        return guard.sight().require(namespace).among(TABLE, directory.tables(namespace));
    }

    public boolean hasTable(TableIdentifier name) {
        return guard.sight().has(TABLE, name) && directory.exists(name);
    }

    public void renameTable(TableIdentifier from, TableIdentifier to) {
        guard.requireToRename(TABLE, from, to);
        directory.rename(from, to);
    }

    public boolean dropTable(TableIdentifier name) {
        guard.require(Act.DROP, TABLE, name);
        return directory.drop(name);
    }
}
