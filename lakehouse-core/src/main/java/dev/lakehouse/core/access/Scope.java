package dev.lakehouse.core.access;

import dev.lakehouse.Securable;
import dev.lakehouse.core.metastore.RuleTable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.View;
import org.jspecify.annotations.Nullable;

/**
 * An object that an act is aimed at.
 *
 * @param keys those under which its rules are kept: the lakehouse's first, and its own last. A table's or a view's is its UUID
 * @param table null unless it is a table that could be read
 */
public record Scope(
        Securable object, List<String> keys, @Nullable TableMetadata table) {
    public static final Scope LAKEHOUSE = new Scope(Securable.lakehouse(), List.of("lakehouse"), null);

    static final String UUID_KEY = "uuid:";

    public static Scope of(Namespace namespace) {
        return namespace.isEmpty()
                ? LAKEHOUSE
                : of(parent(namespace))
                        .below(Securable.namespace(namespace.toString()), RuleTable.keyOf(namespace), null);
    }

    public static Scope of(TableIdentifier name, TableMetadata table) {
        return of(name.namespace()).below(Securable.table(name.toString()), UUID_KEY + table.uuid(), table);
    }

    public static Scope of(TableIdentifier name, View view) {
        return of(name.namespace()).below(Securable.view(name.toString()), UUID_KEY + view.uuid(), null);
    }

    /** Returns a table or a view by its name alone, on which only inherited privileges count. */
    public static Scope named(Securable.Kind kind, TableIdentifier name) {
        return new Scope(new Securable(kind, name.toString()), of(name.namespace()).keys, null);
    }

    /** Returns a namespace that is yet to be created. */
    public static Scope named(Namespace namespace) {
        return new Scope(Securable.namespace(namespace.toString()), of(parent(namespace)).keys, null);
    }

    private static Namespace parent(Namespace namespace) {
        return Namespace.of(Arrays.copyOf(namespace.levels(), Math.max(0, namespace.length() - 1)));
    }

    private Scope below(Securable child, String key, @Nullable TableMetadata metadata) {
        return new Scope(child, Stream.concat(keys.stream(), Stream.of(key)).toList(), metadata);
    }

    public String key() {
        return keys.get(keys.size() - 1);
    }

    @Override
    public String toString() {
        return object.toString();
    }
}
