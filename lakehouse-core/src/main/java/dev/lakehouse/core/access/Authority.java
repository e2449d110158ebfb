package dev.lakehouse.core.access;

import dev.lakehouse.Securable;
import dev.lakehouse.core.commit.SqlDirectory;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.metastore.RuleTable;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.jspecify.annotations.Nullable;

/** The governance of one catalog in a SQL metastore: its rules, its audit trail, and the way from names to the objects that rules are about. */
public final class Authority implements AutoCloseable {
    private final SqlDirectory directory;
    private final ViewCatalog views;
    private final RuleTable rules;
    private final AuditLog audit;
    private volatile @Nullable Policy known;

    public Authority(SqlDirectory directory, ViewCatalog views) {
        this.directory = directory;
        this.views = views;
        this.rules = directory.rules();
        this.audit = new AuditLog(directory.audit());
    }

    public SqlDirectory directory() {
        return directory;
    }

    public AuditLog audit() {
        return audit;
    }

    /** Returns the rules as they are now. */
    public Policy policy() {
        return policy(rules.version());
    }

    /** Returns the rules at a version that has just been read, or at a later one. */
    public Policy policy(String version) {
        Policy policy = known;
        if (policy == null || !policy.version().equals(version)) {
            policy = new Policy(rules.all());
            known = policy;
        }
        return policy;
    }

    /** One that is absent, or whose metadata cannot be read, has only the rules of its namespace. So it can still be dropped. */
    public Scope scope(Securable.Kind kind, TableIdentifier name) {
        try {
            return find(kind, name).orElseGet(() -> Scope.named(kind, name));
        } catch (RuntimeException unreadable) {
            Cancellation.check();
            return Scope.named(kind, name);
        }
    }

    public Optional<Scope> find(Securable.Kind kind, TableIdentifier name) {
        if (kind == Securable.Kind.TABLE) {
            return directory.load(name).map(table -> Scope.of(name, table));
        }
        try {
            return Optional.of(Scope.of(name, views.loadView(name)));
        } catch (NoSuchViewException absent) {
            return Optional.empty();
        }
    }

    /** Lists the tables or the views of a namespace. */
    public List<TableIdentifier> names(Securable.Kind kind, Namespace namespace) {
        return kind == Securable.Kind.TABLE ? directory.tables(namespace) : views.listViews(namespace);
    }

    @Override
    public void close() {
        audit.close();
    }
}
