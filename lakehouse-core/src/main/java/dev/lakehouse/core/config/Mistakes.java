package dev.lakehouse.core.config;

import dev.lakehouse.InvalidInputException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Collects what is wrong with a manifest, to say it all at once. No sentence quotes a value: any could be a secret. */
final class Mistakes {
    private record Mistake(Path file, int line, String sentence) {}

    private final Set<Mistake> found = new LinkedHashSet<>();

    void add(Node node, String sentence) {
        found.add(new Mistake(node.file(), node.line(), sentence));
    }

    /** Reports a node as the subject of a sentence, and returns what stands for it from now on. */
    Node refuse(Node node, String predicate) {
        add(node, node.name() + " " + predicate);
        return node.with(Node.Nothing.REFUSED);
    }

    /** Reports the failure of some work at a node. The failure may quote it, so this is not for what can hold a secret. */
    <T> Optional<T> attempt(Node node, Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (RuntimeException e) {
            add(node, node.name() + " is not valid. " + e.getMessage());
            return Optional.empty();
        }
    }

    void addAll(Mistakes others) {
        found.addAll(others.found);
    }

    boolean isEmpty() {
        return found.isEmpty();
    }

    /** Lists the manifest's own mistakes first, in the form {@code file:line:} that editors and terminals link. */
    InvalidInputException toException(String kind, Path manifest) {
        String count = found.size() == 1 ? "a mistake" : found.size() + " mistakes";
        return new InvalidInputException(found.stream()
                .sorted(Comparator.comparing(
                                (Mistake mistake) -> !mistake.file().equals(manifest))
                        .thenComparing(Mistake::file)
                        .thenComparingInt(Mistake::line))
                .map(mistake -> "\n  " + mistake.file() + ":" + mistake.line() + ": " + mistake.sentence())
                .collect(Collectors.joining("", "The " + kind + " " + manifest + " has " + count + ":", "")));
    }
}
