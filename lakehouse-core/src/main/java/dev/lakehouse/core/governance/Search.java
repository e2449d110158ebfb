package dev.lakehouse.core.governance;

import dev.lakehouse.Governance.Match;
import dev.lakehouse.Securable;
import dev.lakehouse.core.access.Authority;
import dev.lakehouse.core.access.Guard;
import dev.lakehouse.core.access.Policy;
import dev.lakehouse.core.access.Scope;
import dev.lakehouse.core.metastore.RuleTable;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Finds tables and columns by some text in what is known about them. */
record Search(Authority authority, Guard guard, String text) {
    List<Match> run() {
        Policy policy = authority.policy();
        return guard.sight().among(Securable.Kind.TABLE, authority.directory().tables()).stream()
                .sorted(Comparator.comparing(TableIdentifier::toString))
                .map(name -> authority.scope(Securable.Kind.TABLE, name))
                .flatMap(scope -> Stream.ofNullable(scope.table()).flatMap(table -> in(scope, table, policy)))
                .toList();
    }

    private Stream<Match> in(Scope scope, TableMetadata table, Policy policy) {
        String name = scope.object().name();
        String owner = policy.ownerOf(scope).orElse(null);
        Map<String, List<String>> tags = policy.tagsOf(scope).stream()
                .sorted(Comparator.comparing(RuleTable.Row::subject))
                .collect(Collectors.groupingBy(
                        RuleTable.Row::detail, Collectors.mapping(RuleTable.Row::subject, Collectors.toList())));
        Match whole = new Match(name, null, table.properties().get("comment"), owner, List.of());
        return Stream.concat(
                Stream.of(whole).filter(any -> has(name) || has(whole.description()) || has(owner)),
                Columns.of(table.schema().asStruct(), "")
                        .map(column -> new Match(
                                name,
                                column.name(),
                                column.doc(),
                                owner,
                                tags.getOrDefault(String.valueOf(column.fieldId()), List.of())))
                        .filter(column -> has(column.column())
                                || has(column.description())
                                || column.tags().stream().anyMatch(this::has)));
    }

    private boolean has(@Nullable String fact) {
        return fact != null && fact.toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT));
    }
}
