package dev.lakehouse.core.pipeline;

import dev.lakehouse.core.commit.TableVersion;
import dev.lakehouse.core.sql.Catalog;
import dev.lakehouse.core.sql.SqlEngine;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.jspecify.annotations.Nullable;

/** What a query reads, through any views, as the catalog stands now. */
final class Inputs {
    private static final Pattern TABLE_NAME = Pattern.compile("[^./\\\\\\p{Cntrl}]+(\\.[^./\\\\\\p{Cntrl}]+)+");

    private final Catalog catalog;
    private final SqlEngine engine;
    private final Set<String> names = new LinkedHashSet<>();
    private final SortedMap<String, TableVersion> tables = new TreeMap<>();
    private final SortedMap<String, String> views = new TreeMap<>();
    private @Nullable String unsteady;

    Inputs(SqlEngine.Host host, SqlEngine engine, Tokens query) {
        this.catalog = new Catalog(host);
        this.engine = engine;
        read(query, "");
    }

    private void read(Tokens query, String namespace) {
        Mentions mentions = Mentions.of(query);
        mentions.words().stream().filter(engine::isUnsteady).forEach(word -> unsteady = "uses " + word);
        if (mentions.versioned()) {
            unsteady = "names a version of a table";
        }
        for (String mentioned : mentions.names()) {
            String name = mentioned.contains(".") ? mentioned : namespace + mentioned;
            names.add(name);
            Catalog.Entry entry =
                    TABLE_NAME.matcher(name).matches() ? catalog.find(name).orElse(null) : null;
            if (entry instanceof Catalog.Table table) {
                read(table);
            } else if (entry instanceof Catalog.View view) {
                read(view);
            } else if (Catalog.looksLikeFile(name)) {
                unsteady = "reads files";
            }
        }
    }

    private void read(Catalog.Table table) {
        tables.put(table.name().toString(), table.table());
        if (!table.suffixes().isEmpty()) {
            unsteady = "reads a version or the metadata of " + table.name();
        }
    }

    private void read(Catalog.View view) {
        SQLViewRepresentation text = view.view().sqlFor(engine.dialect());
        if (text != null && views.put(view.name().toString(), text.sql()) == null) {
            read(Tokens.of(text.sql()), view.view().currentVersion().defaultNamespace() + ".");
        }
    }

    /** Returns the names that may be of tables, whether or not those exist. */
    Set<String> names() {
        return names;
    }

    SortedMap<String, TableVersion> tables() {
        return tables;
    }

    /** Returns the text of each view, by its name. */
    SortedMap<String, String> views() {
        return views;
    }

    /** Completes the words "The query" with why its rows may change while its tables do not. */
    Optional<String> unsteady() {
        return Optional.ofNullable(unsteady);
    }
}
