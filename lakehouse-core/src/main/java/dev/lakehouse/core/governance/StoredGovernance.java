package dev.lakehouse.core.governance;

import dev.lakehouse.Governance;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.metastore.Principals;
import java.util.List;

/** The {@link Governance} of a SQL metastore. */
public record StoredGovernance(Principals stored) implements Governance {
    @Override
    public void createPrincipal(String name) {
        Failures.translating("create a principal", () -> {
            stored.create(name);
            return true;
        });
    }

    @Override
    public String newSecret(String principal) {
        return Failures.translating("make a secret", () -> stored.newSecret(principal));
    }

    @Override
    public boolean dropPrincipal(String name) {
        return Failures.translating("drop a principal", () -> stored.drop(name));
    }

    @Override
    public List<String> principals() {
        return stored.all();
    }
}
