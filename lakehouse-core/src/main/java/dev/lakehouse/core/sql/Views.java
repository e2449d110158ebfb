package dev.lakehouse.core.sql;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.metastore.NamespaceDirectory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;

/** The Iceberg views of one catalog. */
public final class Views {
    private final ViewCatalog catalog;
    private final NamespaceDirectory namespaces;

    /** A query, in the dialect of the engine that checked it, and its columns. */
    public record Definition(String dialect, String sql, Schema schema, Map<String, String> properties) {}

    public Views(ViewCatalog catalog, NamespaceDirectory namespaces) {
        this.catalog = catalog;
        this.namespaces = namespaces;
    }

    public Optional<View> find(TableIdentifier name) {
        return Failures.translating("open view " + name, () -> {
            try {
                return Optional.of(catalog.loadView(name));
            } catch (NoSuchViewException e) {
                return Optional.empty();
            }
        });
    }

    public List<TableIdentifier> all() {
        return Failures.translating(
                "list views",
                () -> namespaces.all().stream()
                        .flatMap(namespace -> catalog.listViews(namespace).stream())
                        .toList());
    }

    /** Iceberg refuses a replacement that would drop the view's text in another dialect. */
    public void create(TableIdentifier name, Definition definition, boolean orReplace) {
        Identifiers.checkNew(name);
        Failures.translating("create view " + name, () -> {
            if (!namespaces.exists(name.namespace())) {
                namespaces.create(name.namespace(), Map.of());
            }
            ViewBuilder view = catalog.buildView(name)
                    .withSchema(definition.schema())
                    .withDefaultNamespace(name.namespace())
                    .withProperties(definition.properties())
                    .withQuery(definition.dialect(), definition.sql());
            try {
                return orReplace ? view.createOrReplace() : view.create();
            } catch (IllegalStateException otherDialects) {
                throw new InvalidInputException(
                        "Could not replace view " + name + ", which other engines read. Drop it first. "
                                + otherDialects.getMessage(),
                        otherDialects);
            }
        });
    }

    public void rename(TableIdentifier from, TableIdentifier to) {
        Failures.translating("rename " + from, () -> {
            catalog.renameView(from, to);
            return true;
        });
    }

    public boolean drop(TableIdentifier name) {
        return Failures.translating("drop view " + name, () -> catalog.dropView(name));
    }
}
