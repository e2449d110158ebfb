package dev.lakehouse.core.pipeline;

import dev.lakehouse.Lineage;
import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.metastore.Ownership;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Reads lineage from the tables themselves. */
public final class Lineages {
    private Lineages() {}

    /** Sources are known by their keys, so a renamed one is found, and one that is not among the tables is left out. */
    public static Lineage among(Stream<TableVersion> tables) {
        Map<String, String> names = new HashMap<>();
        Map<String, Set<String>> keys = new HashMap<>();
        tables.forEach(table -> {
            String name = table.name().toString();
            names.put(Ownership.key(table.metadata()), name);
            Provenance.of(table.metadata())
                    .ifPresent(made -> keys.put(name, made.snapshots().keySet()));
        });
        Map<String, List<String>> sources = new HashMap<>();
        keys.forEach((name, read) -> sources.put(
                name,
                read.stream().map(names::get).filter(Objects::nonNull).sorted().toList()));
        return new Lineage(sources);
    }
}
