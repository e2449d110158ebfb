package dev.lakehouse.core.access;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Securable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Tells which names a caller may see: those of the objects on which it has a privilege, and of the namespaces that lead to them. */
public final class Sight {
    private final Guard guard;
    private final @Nullable Authority authority;

    /** Null for the application, which sees all. */
    private final @Nullable Rights rights;

    Sight(Guard guard, @Nullable Authority authority, @Nullable Rights rights) {
        this.guard = guard;
        this.authority = authority;
        this.rights = rights;
    }

    /** A table's metadata is read only where a rule about that very table could decide. */
    public boolean has(Securable.Kind kind, TableIdentifier name) {
        return rights == null
                || allows(Act.DESCRIBE, Scope.named(kind, name))
                || (rights.reaches(Scope.UUID_KEY)
                        && allows(Act.DESCRIBE, requireNonNull(authority).scope(kind, name)));
    }

    public List<TableIdentifier> among(Securable.Kind kind, List<TableIdentifier> names) {
        return names.stream().filter(name -> has(kind, name)).toList();
    }

    public boolean has(Namespace namespace) {
        if (rights == null) {
            return true;
        }
        Scope scope = Scope.of(namespace);
        return allows(Act.DESCRIBE, scope)
                || allows(Act.CREATE, scope)
                || rights.reaches(scope.key() + ".")
                || (rights.reaches(Scope.UUID_KEY) && holdsAnyInSight(namespace));
    }

    private boolean holdsAnyInSight(Namespace namespace) {
        Authority catalog = requireNonNull(authority);
        return catalog.directory().namespaces().all().stream()
                .filter(inner -> (inner + ".").startsWith(namespace + "."))
                .anyMatch(inner -> Stream.of(Securable.Kind.TABLE, Securable.Kind.VIEW)
                        .anyMatch(kind -> catalog.names(kind, inner).stream().anyMatch(name -> has(kind, name))));
    }

    /** Refuses a namespace that is out of sight. */
    public Sight require(Namespace namespace) {
        if (!has(namespace)) {
            guard.require(Act.DESCRIBE, Scope.of(namespace));
        }
        return this;
    }

    private boolean allows(Act act, Scope scope) {
        return requireNonNull(rights).objection(act, scope).isEmpty();
    }
}
