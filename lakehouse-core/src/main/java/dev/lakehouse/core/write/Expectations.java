package dev.lakehouse.core.write;

import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.rule.StoredRule;
import java.util.List;

/** Finds what a table expects of new rows. */
public final class Expectations {
    private Expectations() {}

    public static List<StoredRule> of(TableVersion table) {
        return StoredRule.all(table.metadata().properties()).stream()
                .filter(StoredRule::isExpectation)
                .toList();
    }
}
