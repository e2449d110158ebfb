package dev.lakehouse.core.parquet.write;

import dev.lakehouse.core.column.Capacity;
import dev.lakehouse.core.column.ListVector;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.parquet.codec.BitPacking;
import dev.lakehouse.core.parquet.codec.ByteSink;
import dev.lakehouse.core.parquet.codec.LittleEndian;
import dev.lakehouse.core.parquet.codec.RleHybrid;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Walks the rows of a row group for one leaf, and collects the levels and the non-null values of one page at a time. */
final class Shredder {
    private static final int STRIDE = 8;

    private final LeafColumn leaf;
    private final WriteSettings settings;
    private final Iterator<StructVector> batches;
    private final int[] optional;
    private final int greatestRepetition;
    private final int greatestDefinition;
    private final PageValues values;

    /** The depth of the last list on the path, or -1. */
    private final int innermostList;

    private Vector[] vectors = {};
    private int row;
    private int batchSize;

    private int[] repetition = {};
    private int[] definition = {};
    private int entries;
    private int rows;

    /** The definition levels of the leaf's slots from {@code firstSlot} on. */
    private int[] slotLevels = {};

    private int firstSlot;

    Shredder(LeafColumn leaf, WriteSettings settings, List<StructVector> batches) {
        this.leaf = leaf;
        this.settings = settings;
        this.batches = batches.iterator();
        this.optional =
                leaf.path().stream().mapToInt(step -> step.optional() ? 1 : 0).toArray();
        this.greatestRepetition = leaf.descriptor().getMaxRepetitionLevel();
        this.greatestDefinition = leaf.descriptor().getMaxDefinitionLevel();
        this.innermostList = Math.max(
                -1,
                leaf.path().stream().map(LeafColumn.Step::position).toList().lastIndexOf(LeafColumn.Step.ELEMENTS) - 1);
        this.values = PageValues.of(leaf.field().type());
    }

    /** Collects the next page, and tells whether there was one. */
    boolean nextPage() {
        entries = 0;
        rows = 0;
        values.clear();
        long room = settings.pageBytes();
        while (rows < settings.pageRows() && room > 0 && (row < batchSize || nextBatch())) {
            int wanted = row + Math.min(batchSize - row, settings.pageRows() - rows);
            int end = Capacity.endWithin(row, wanted, room, to -> byteSize(row, to));
            room = end < wanted ? 0 : room - byteSize(row, end);
            addLevels(row, end);
            values.addPresent(vectors[vectors.length - 1], slotOf(row), slotOf(end));
            rows += end - row;
            row = end;
        }
        return rows > 0;
    }

    int rows() {
        return rows;
    }

    int entries() {
        return entries;
    }

    /** Returns the page's values. They are valid until the next page. */
    Vector values() {
        return values.view();
    }

    void writeLevels(ByteSink sink) {
        writeLevels(repetition, greatestRepetition, sink);
        writeLevels(definition, greatestDefinition, sink);
    }

    private void writeLevels(int[] levels, int greatest, ByteSink sink) {
        if (greatest > 0) {
            int lengthAt = sink.extend(Integer.BYTES);
            RleHybrid.encode(levels, entries, BitPacking.widthOf(greatest), sink);
            LittleEndian.setInt(sink.data(), lengthAt, sink.size() - lengthAt - Integer.BYTES);
        }
    }

    private boolean nextBatch() {
        if (!batches.hasNext()) {
            return false;
        }
        StructVector batch = batches.next();
        vectors = leaf.vectors(batch);
        batchSize = batch.size();
        row = 0;
        return true;
    }

    private long byteSize(int from, int to) {
        return vectors[vectors.length - 1].byteSize(slotOf(from), slotOf(to));
    }

    /** Returns where a row's values start in the leaf. */
    private int slotOf(int batchRow) {
        int slot = batchRow;
        for (Vector vector : vectors) {
            slot = vector instanceof ListVector list ? list.offsets()[slot] : slot;
        }
        return slot;
    }

    private void addLevels(int from, int to) {
        int first = entries;
        if (innermostList < 0) {
            entries += to - from;
            if (greatestDefinition > 0) {
                reserve(entries);
                defineSlots(from, to, definition, first);
            }
            return;
        }
        firstSlot = slotOf(from);
        int slots = slotOf(to) - firstSlot;
        slotLevels = slotLevels.length >= slots + STRIDE
                ? slotLevels
                : new int[Capacity.grown(slotLevels.length, (long) slots + STRIDE)];
        defineSlots(firstSlot, firstSlot + slots, slotLevels, 0);
        for (int at = from; at < to; at++) {
            addEntries(0, at, 0, 0, 0);
        }
    }

    /** Below the innermost list, a slot's level drops by one for each optional field on the path that is null. */
    private void defineSlots(int from, int to, int[] levels, int at) {
        Arrays.fill(levels, at, at + to - from, greatestDefinition);
        for (int depth = innermostList + 1; depth < vectors.length; depth++) {
            boolean[] nulls = vectors[depth].nulls();
            if (nulls != null && optional[depth] == 1) {
                for (int slot = from; slot < to; slot++) {
                    levels[at + slot - from] -= nulls[slot] ? 1 : 0;
                }
            }
        }
    }

    /** Adds the entries of one slot at some depth, of which the first repeats at {@code repeats}. */
    private void addEntries(int fromDepth, int slot, int repeats, int listsAbove, int definedAbove) {
        int defined = definedAbove;
        for (int depth = fromDepth; !vectors[depth].isNull(slot); depth++) {
            defined += optional[depth];
            if (vectors[depth] instanceof ListVector list) {
                int first = list.offsets()[slot];
                int end = list.offsets()[slot + 1];
                if (first == end) {
                    break;
                } else if (depth == innermostList) {
                    addElements(first, end, repeats);
                    return;
                }
                for (int element = first; element < end; element++) {
                    addEntries(
                            depth + 1,
                            element,
                            element == first ? repeats : listsAbove + 1,
                            listsAbove + 1,
                            defined + 1);
                }
                return;
            }
        }
        reserve(entries + 1);
        repetition[entries] = repeats;
        definition[entries++] = defined;
    }

    private void addElements(int first, int end, int repeats) {
        reserve(entries + end - first + STRIDE);
        // Most lists are short, and copying a few levels too many is cheaper than a loop whose length cannot be
        // predicted.
        for (int done = 0; done < end - first; done += STRIDE) {
            for (int i = 0; i < STRIDE; i++) {
                repetition[entries + done + i] = greatestRepetition;
            }
            System.arraycopy(slotLevels, first - firstSlot + done, definition, entries + done, STRIDE);
        }
        repetition[entries] = repeats;
        entries += end - first;
    }

    private void reserve(int needed) {
        if (needed > definition.length) {
            definition = Arrays.copyOf(definition, Capacity.grown(definition.length, needed));
            repetition = Arrays.copyOf(repetition, greatestRepetition == 0 ? 0 : definition.length);
        }
    }
}
