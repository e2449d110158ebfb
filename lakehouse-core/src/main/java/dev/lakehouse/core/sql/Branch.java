package dev.lakehouse.core.sql;

import dev.lakehouse.Lakehouse;
import dev.lakehouse.TableWrites;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.commit.WriteOptions;
import java.util.List;

/** A branch that a statement writes. */
public record Branch(TableVersion table, String name) {
    public TableWrites writes(Lakehouse lake) {
        return lake.table(table.name().toString()).toBranch(name);
    }

    public WriteOptions options() {
        return new WriteOptions(name, List.of(), null);
    }
}
