package dev.lakehouse.core.parquet.read;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.Dictionary;
import dev.lakehouse.core.column.DictionaryVector;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.parquet.codec.BitPacking;
import dev.lakehouse.core.parquet.codec.ByteSource;
import dev.lakehouse.core.parquet.codec.RleHybrid;
import dev.lakehouse.core.parquet.codec.Workbench;
import java.io.IOException;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesReader;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/**
 * A data page as a vector, with its nulls in place.
 *
 * @param entries the number of levels, which exceeds the vector's size where lists are empty or null
 */
record DecodedPage(int entries, Levels levels, Vector values) {

    static DecodedPage decode(StoredPage page, Chunk chunk, FileBytes bytes, Workbench bench) throws IOException {
        ColumnPlan.Leaf leaf = chunk.leaf();
        FileField.Nesting nesting = leaf.field().nesting();
        boolean usesDictionary =
                page.encoding() == Encoding.RLE_DICTIONARY || page.encoding() == Encoding.PLAIN_DICTIONARY;
        Dictionary dictionary = usesDictionary ? chunk.dictionary(bytes, bench) : null;
        ByteSource body = page.body(chunk.metadata().getCodec(), bytes, bench);

        int entries = page.valueCount();
        Levels levels = readLevels(page, body, leaf, bench);
        int slots = levels == null ? entries : levels.countSlots(nesting);
        boolean[] nulls = levels == null ? null : levels.nulls(nesting, slots);
        int present = nulls == null ? slots : slots - Vector.countNulls(nulls, slots);

        Vector values;
        if (present == 0) {
            values = Vector.ofNulls(leaf.type(), slots);
        } else {
            Vector dense = dictionary != null
                    ? ValueDecoder.decodeIds(body, present, dictionary)
                    : ValueDecoder.decode(page.encoding(), body, present, leaf, bench);
            values = nulls == null ? dense : spread(dense, nulls);
        }
        return new DecodedPage(entries, levels != null && leaf.nested() ? levels : Levels.NONE, values);
    }

    /** Returns null for a top-level column whose page has no nulls. Otherwise such a column's levels lie in the workbench. */
    private static @Nullable Levels readLevels(StoredPage page, ByteSource body, ColumnPlan.Leaf leaf, Workbench bench)
            throws IOException {
        FileField.Nesting nesting = leaf.field().nesting();
        int entries = page.valueCount();
        LevelRuns repetitions = LevelRuns.split(page, body, true, nesting.repetition());
        LevelRuns definitions = LevelRuns.split(page, body, false, nesting.defined());
        if (!leaf.nested() && definitions.allGreatest(entries)) {
            return null;
        }
        int[] repetition = new int[nesting.repetition() == 0 ? 0 : entries];
        int[] definition = leaf.nested() ? new int[entries] : bench.ints(entries);
        repetitions.decode(repetition, entries);
        definitions.decode(definition, entries);
        return new Levels(repetition, definition, entries);
    }

    /** Moves values apart to make room for the nulls. A null takes a neighbour's value, which saves a branch. */
    private static Vector spread(Vector dense, boolean[] nulls) {
        int slots = nulls.length;
        if (dense instanceof BytesVector bytes) {
            int[] offsets = new int[slots + 1];
            spread(bytes.offsets(), dense.size(), nulls, offsets);
            offsets[slots] = bytes.offsets()[dense.size()];
            return new BytesVector(dense.type(), slots, nulls, offsets, bytes.data());
        } else if (dense instanceof DictionaryVector encoded) {
            int[] ids = new int[slots];
            spread(encoded.ids(), dense.size() - 1, nulls, ids);
            return new DictionaryVector(slots, nulls, ids, encoded.dictionary());
        }
        long[] source = ((LongVector) dense).values();
        long[] values = new long[slots];
        for (int slot = 0, next = 0, last = dense.size() - 1; slot < slots; slot++) {
            values[slot] = source[Math.min(next, last)];
            next += nulls[slot] ? 0 : 1;
        }
        return new LongVector(dense.type(), slots, nulls, values);
    }

    private static void spread(int[] source, int last, boolean[] nulls, int[] target) {
        for (int slot = 0, next = 0; slot < nulls.length; slot++) {
            target[slot] = source[Math.min(next, last)];
            next += nulls[slot] ? 0 : 1;
        }
    }

    /** One kind of levels, still encoded. */
    private record LevelRuns(ByteSource source, int greatest, boolean deprecatedPacking) {
        static LevelRuns split(StoredPage page, ByteSource body, boolean repetition, int greatest) {
            PageHeader header = page.header();
            if (page.isVersion2()) {
                int length = repetition
                        ? header.data_page_header_v2.repetition_levels_byte_length
                        : header.data_page_header_v2.definition_levels_byte_length;
                return new LevelRuns(body.split(length), greatest, false);
            }
            Encoding encoding = repetition
                    ? header.data_page_header.repetition_level_encoding
                    : header.data_page_header.definition_level_encoding;
            if (greatest == 0 || encoding == Encoding.BIT_PACKED) {
                return new LevelRuns(
                        body.split((page.valueCount() * BitPacking.widthOf(greatest) + 7) / 8), greatest, true);
            }
            return new LevelRuns(body.split(body.readInt()), greatest, false);
        }

        boolean allGreatest(int count) {
            return greatest == 0 || (!deprecatedPacking && RleHybrid.startsWithRun(source, greatest, count));
        }

        void decode(int[] levels, int count) throws IOException {
            if (greatest > 0 && deprecatedPacking) {
                ValuesReader reader = new ByteBitPackingValuesReader(greatest, Packer.BIG_ENDIAN);
                reader.initFromPage(count, ByteBufferInputStream.wrap(source.readBuffer(source.remaining())));
                for (int i = 0; i < count; i++) {
                    levels[i] = reader.readInteger();
                }
            } else if (greatest > 0) {
                RleHybrid.decode(source, BitPacking.widthOf(greatest), levels, count);
            }
        }
    }
}
