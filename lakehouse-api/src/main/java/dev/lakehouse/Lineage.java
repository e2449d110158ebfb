package dev.lakehouse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Which tables have been made from which by {@linkplain Pipeline pipelines}.
 *
 * @param sources for each table that a query fills, those that its last run read, also through views
 */
public record Lineage(Map<String, List<String>> sources) {
    public Lineage {
        Map<String, List<String>> sorted = new TreeMap<>();
        sources.forEach((table, read) -> sorted.put(table, List.copyOf(read)));
        sources = Collections.unmodifiableMap(sorted);
    }

    /** Returns the tables that a table is made from, directly or not, the nearest first. */
    public List<String> upstream(String table) {
        return reach(table, name -> sources.getOrDefault(name, List.of()));
    }

    /** Returns the tables that are made from a table, directly or not, the nearest first. */
    public List<String> downstream(String table) {
        Map<String, List<String>> readers = new HashMap<>();
        sources.forEach((reader, read) -> read.forEach(source ->
                readers.computeIfAbsent(source, any -> new ArrayList<>()).add(reader)));
        return reach(table, name -> readers.getOrDefault(name, List.of()));
    }

    private static List<String> reach(String start, Function<String, List<String>> next) {
        List<String> found = new ArrayList<>(List.of(start));
        Set<String> seen = new HashSet<>(found);
        for (int i = 0; i < found.size(); i++) {
            next.apply(found.get(i)).stream().filter(seen::add).forEach(found::add);
        }
        return List.copyOf(found.subList(1, found.size()));
    }
}
