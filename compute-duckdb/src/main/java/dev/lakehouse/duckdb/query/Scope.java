package dev.lakehouse.duckdb.query;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The sources that one clause can see.
 *
 * @param aliases those of the whole statement so far, since a subquery sees the sources around it too
 */
record Scope(List<Member> members, Set<String> aliases) {
    /**
     * A source under its folded alias.
     *
     * @param filterable whether its rows may be dropped early, which an outer join that pads it with nulls forbids
     * @param joined the columns whose bare names belong to a join rather than to it
     */
    record Member(String alias, Source source, boolean filterable, Set<String> joined) {}

    /** Finds the field that an expression merely names. */
    Optional<Source.Origin> resolve(JsonNode expression) {
        List<String> path = Tree.columnPath(expression);
        if (path.isEmpty()) {
            return Optional.empty();
        }
        boolean qualified = path.size() > 1 && aliases.contains(path.get(0));
        String name = path.get(qualified ? 1 : 0);
        for (Member member : members) {
            if (qualified
                    ? member.alias().equals(path.get(0))
                    : !member.joined().contains(name)) {
                Optional<Source.Origin> origin = member.source().column(name);
                if (origin.isPresent()) {
                    return member.filterable()
                            ? origin.get().below(path.subList(qualified ? 2 : 1, path.size()))
                            : Optional.empty();
                }
            }
        }
        return Optional.empty();
    }

    void needAll() {
        members.forEach(member -> member.source().needAll());
    }

    Scope and(Scope other) {
        return new Scope(Stream.concat(members.stream(), other.members.stream()).toList(), aliases);
    }

    Scope filterableIf(boolean allowed) {
        return map(member -> new Member(member.alias, member.source, member.filterable && allowed, member.joined));
    }

    Scope joinedOn(List<String> columns) {
        return map(member -> new Member(
                member.alias,
                member.source,
                member.filterable,
                Stream.concat(member.joined.stream(), columns.stream().map(Tree::fold))
                        .collect(Collectors.toSet())));
    }

    /** Returns the members that a star stands for. */
    Scope of(JsonNode star) {
        String alias = Tree.fold(Tree.text(star, "relation_name"));
        List<Member> named =
                members.stream().filter(member -> member.alias.equals(alias)).toList();
        return alias.isEmpty() || named.isEmpty() ? this : new Scope(named, aliases);
    }

    private Scope map(UnaryOperator<Member> change) {
        return new Scope(members.stream().map(change).toList(), aliases);
    }
}
