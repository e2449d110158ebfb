package dev.lakehouse.core.parquet.read;

import dev.lakehouse.core.column.ListVector;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.parquet.codec.DamagedDataException;
import dev.lakehouse.core.parquet.codec.Workbench;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Reads one field, of any type, from one row group. */
interface FieldReader {
    /** Returns the field's values in some rows, which come after all rows that were read before. */
    Vector read(int from, int to, Workbench bench) throws IOException;

    /** Returns the levels of one of the field's leaves, for the rows that were read last. */
    Levels levels();

    /** Rebuilds a list or a map around its elements. */
    record OfList(ColumnPlan.Repeated plan, FieldReader elements) implements FieldReader {
        @Override
        public Vector read(int from, int to, Workbench bench) throws IOException {
            Vector values = elements.read(from, to, bench);
            int slots = levels().countSlots(plan.nesting());
            int[] offsets = levels().offsets(plan.nesting(), slots);
            if (offsets[0] != 0 || offsets[slots] != values.size()) {
                throw new DamagedDataException("the levels of a list do not add up to its elements");
            }
            return new ListVector(plan.type(), slots, levels().nulls(plan.nesting(), slots), offsets, values);
        }

        @Override
        public Levels levels() {
            return elements.levels();
        }
    }

    /**
     * Rebuilds a struct around its fields.
     *
     * @param stored a reader for each field that the file has, and for the plan's witness
     */
    record OfStruct(ColumnPlan.Struct plan, List<FieldReader> stored) implements FieldReader {
        @Override
        public Vector read(int from, int to, Workbench bench) throws IOException {
            Deque<Vector> values = new ArrayDeque<>();
            for (FieldReader reader : stored) {
                values.add(reader.read(from, to, bench));
            }
            int slots = values.getFirst().size();
            if (values.stream().anyMatch(field -> field.size() != slots)) {
                throw new DamagedDataException("the fields of a struct differ in length");
            }
            boolean[] nulls = levels().nulls(plan.nesting(), slots);
            Vector[] fields = plan.fields().stream()
                    .map(field -> field instanceof ColumnPlan.Constant constant
                            ? constant.value().repeatFirst(slots, nulls)
                            : values.removeFirst())
                    .toArray(Vector[]::new);
            return new StructVector(plan.type(), slots, nulls, fields);
        }

        @Override
        public Levels levels() {
            return stored.get(0).levels();
        }
    }

    /** Stands in for a top-level column that the file lacks. */
    record OfConstant(ColumnPlan.Constant plan) implements FieldReader {
        @Override
        public Vector read(int from, int to, Workbench bench) {
            return plan.value().repeatFirst(to - from, null);
        }

        @Override
        public Levels levels() {
            return Levels.NONE;
        }
    }
}
