package dev.lakehouse.core.parquet.read;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The repetition and definition levels of some rows of one leaf, from which the lists and structs above it are rebuilt. */
final class Levels {
    /** A top-level column needs no levels once its nulls are known. */
    static final Levels NONE = new Levels(new int[0], new int[0], 0);

    /** Empty where no list lies above the leaf. */
    private final int[] repetition;

    private final int[] definition;
    private final int count;

    Levels(int[] repetition, int[] definition, int count) {
        this.repetition = repetition;
        this.definition = definition;
        this.count = count;
    }

    static Levels concat(List<Levels> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        int[] definition = join(parts, part -> part.definition);
        return new Levels(join(parts, part -> part.repetition), definition, definition.length);
    }

    private static int[] join(List<Levels> parts, Function<Levels, int[]> levels) {
        java.nio.IntBuffer joined = java.nio.IntBuffer.allocate(
                parts.stream().mapToInt(part -> levels.apply(part).length).sum());
        parts.forEach(part -> joined.put(levels.apply(part)));
        return joined.array();
    }

    Levels slice(int from, int to) {
        if (count == 0 || to - from == count) {
            return this;
        }
        return new Levels(
                repetition.length == 0 ? repetition : Arrays.copyOfRange(repetition, from, to),
                Arrays.copyOfRange(definition, from, to),
                to - from);
    }

    boolean startsRow(int entry) {
        return repetition[entry] == 0;
    }

    boolean hasSlot(int entry, FileField.Nesting leaf) {
        return definition[entry] >= leaf.slot();
    }

    int countSlots(FileField.Nesting field) {
        if (repetition.length == 0) {
            return count;
        }
        int slots = 0;
        for (int i = 0; i < count; i++) {
            slots += startsSlot(i, field.repetition(), field.slot());
        }
        return slots;
    }

    /** Returns which of a field's slots are null, or null if none is. */
    boolean @Nullable [] nulls(FileField.Nesting field, int slots) {
        int defined = field.defined();
        if (defined == field.slot()) {
            return null;
        }
        boolean[] nulls = new boolean[slots];
        boolean any = false;
        if (repetition.length == 0) {
            for (int i = 0; i < slots; i++) {
                nulls[i] = definition[i] < defined;
                any |= nulls[i];
            }
        } else {
            for (int i = 0, slot = 0; slot < slots; i++) {
                int starts = startsSlot(i, field.repetition(), field.slot());
                nulls[slot] = definition[i] < defined;
                any |= starts == 1 && nulls[slot];
                slot += starts;
            }
        }
        return any ? nulls : null;
    }

    int[] offsets(FileField.Nesting list, int slots) {
        int[] offsets = new int[slots + 1];
        int elements = 0;
        for (int i = 0, slot = 0; i < count; i++) {
            offsets[slot] = elements;
            slot += startsSlot(i, list.repetition(), list.slot());
            elements += startsSlot(i, list.repetition() + 1, list.defined() + 1);
        }
        offsets[slots] = elements;
        return offsets;
    }

    /** Returns 1 or 0, without a branch, since levels are hard to predict. */
    private int startsSlot(int entry, int maxRepetition, int minDefinition) {
        return ~((maxRepetition - repetition[entry]) | (definition[entry] - minDefinition)) >>> 31;
    }
}
