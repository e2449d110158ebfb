package dev.lakehouse.core.access;

import dev.lakehouse.Privilege;
import dev.lakehouse.Rule;
import dev.lakehouse.core.metastore.RuleTable.Kind;
import dev.lakehouse.core.metastore.RuleTable.Row;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All the rules at one version. */
public final class Policy {
    private static final Map<String, Set<Privilege>> BUILT_IN = Map.of(
            Rule.Role.ADMIN, EnumSet.allOf(Privilege.class),
            Rule.Role.DATA_ADMIN, EnumSet.complementOf(EnumSet.of(Privilege.ADMINISTER)),
            Rule.Role.DATA_DEVELOPER,
                    EnumSet.complementOf(EnumSet.of(Privilege.ADMINISTER, Privilege.GOVERN, Privilege.DROP)),
            Rule.Role.READER, EnumSet.of(Privilege.READ));

    private final Map<Row, Row> byPlace;
    private final Map<Kind, List<Row>> byKind;
    private final Map<String, List<Row>> tagsByTable;
    private final Map<String, Rights> rights = new ConcurrentHashMap<>();

    Policy(List<Row> rows) {
        this.byPlace = rows.stream().collect(Collectors.toMap(Row::place, row -> row));
        this.byKind = rows.stream().collect(Collectors.groupingBy(Row::kind));
        this.tagsByTable = rows(Kind.TAG).stream().collect(Collectors.groupingBy(Row::object));
    }

    public static Set<String> builtInRoles() {
        return BUILT_IN.keySet();
    }

    static Set<Privilege> builtInPrivileges(String role) {
        return BUILT_IN.getOrDefault(role, Set.of());
    }

    public String version() {
        return content(Kind.VERSION, "").orElse("");
    }

    public Optional<String> hashKey() {
        return content(Kind.KEY, "");
    }

    public boolean hasOwner(String uuid) {
        return content(Kind.OWNER, Scope.UUID_KEY + uuid).isPresent();
    }

    public Optional<String> ownerOf(Scope scope) {
        return content(Kind.OWNER, scope.key());
    }

    private Optional<String> content(Kind kind, String object) {
        return at(new Row(kind, "", object, "", "")).map(Row::content);
    }

    /** Returns the row in another's place. */
    public Optional<Row> at(Row row) {
        return Optional.ofNullable(byPlace.get(row.place()));
    }

    public List<Row> rows(Kind kind) {
        return byKind.getOrDefault(kind, List.of());
    }

    public List<Row> tagsOf(Scope table) {
        return tagsByTable.getOrDefault(table.key(), List.of());
    }

    /** Returns the ids of a table's columns that have a mask or a tag. */
    Stream<Integer> markedColumns(Scope table) {
        return Stream.concat(
                        tagsOf(table).stream(),
                        rows(Kind.MASK).stream().filter(row -> row.object().equals(table.key())))
                .map(row -> Integer.valueOf(row.detail()));
    }

    public boolean hasPrincipal(String name) {
        return at(new Row(Kind.PRINCIPAL, name, "", "", "")).isPresent();
    }

    public boolean hasRole(String name) {
        return BUILT_IN.containsKey(name)
                || at(new Row(Kind.ROLE, name, "", "", "")).isPresent();
    }

    Rights rightsOf(String principal) {
        return rights.computeIfAbsent(principal, name -> new Rights(this, name));
    }
}
