package dev.lakehouse.core.parquet.write;

import dev.lakehouse.core.column.BytesVector;
import dev.lakehouse.core.column.LongVector;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.parquet.codec.BitPacking;
import dev.lakehouse.core.parquet.codec.ByteSink;
import dev.lakehouse.core.parquet.codec.DeltaPacking;
import dev.lakehouse.core.parquet.codec.PlainEncoding;
import dev.lakehouse.core.parquet.codec.RleHybrid;
import dev.lakehouse.core.parquet.codec.Workbench;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Encodes one column of one row group: with a dictionary throughout if that pays, and otherwise without. */
public final class ChunkEncoder {
    /** A dictionary is given up at once if more than this share of the first values is distinct. */
    private static final double MAX_DISTINCT_SHARE = 0.75;

    private static final int MAX_BOUND_BYTES = 4096;
    private static final int HASTY_LEVEL = -3;
    private static final int MIN_TELLING_PAGE_BYTES = 4096;

    private final LeafColumn leaf;
    private final WriteSettings settings;
    private final List<StructVector> batches;
    private final Workbench bench;
    private final long valueCount;
    private final ByteSink page = new ByteSink();
    private int level;

    private ChunkEncoder(LeafColumn leaf, WriteSettings settings, List<StructVector> batches, Workbench bench) {
        this.leaf = leaf;
        this.settings = settings;
        this.batches = batches;
        this.bench = bench;
        this.level = settings.level();
        this.valueCount = batches.stream()
                .mapToLong(batch -> leaf.values(batch).countPresent())
                .sum();
    }

    /** The batches must suit the table's schema, with no null in a required field. */
    public static EncodedChunk encode(
            LeafColumn leaf, WriteSettings settings, List<StructVector> batches, Workbench bench) {
        ChunkEncoder encoder = new ChunkEncoder(leaf, settings, batches, bench);
        boolean triesDictionary = leaf.dictionary().isWorthTrying()
                && encoder.valueCount > 0
                && leaf.field().type().typeId() != Type.TypeID.BOOLEAN;
        EncodedChunk chunk = triesDictionary ? encoder.withDictionary() : null;
        if (triesDictionary && chunk == null) {
            leaf.dictionary().failed(encoder.valueCount);
        }
        return chunk != null ? chunk : encoder.withoutDictionary();
    }

    private EncodedChunk withoutDictionary() {
        EncodedChunk chunk = new EncodedChunk(leaf);
        chunk.bloomFilter = newBloomFilter(valueCount);
        for (Shredder source = new Shredder(leaf, settings, batches); source.nextPage(); ) {
            Vector values = source.values();
            page.clear();
            source.writeLevels(page);
            addPage(chunk, source, writeValues(values), values);
            insert(chunk.bloomFilter, values);
        }
        return chunk;
    }

    /** Returns null as soon as it is clear that the dictionary does not pay. */
    private @Nullable EncodedChunk withDictionary() {
        EncodedChunk chunk = new EncodedChunk(leaf);
        DictionaryBuilder dictionary = new DictionaryBuilder(leaf.field().type());
        double bytesWithout = Double.NaN;
        for (Shredder source = new Shredder(leaf, settings, batches); source.nextPage(); ) {
            Vector values = source.values();
            int[] ids = bench.ints(values.size());
            boolean first = Double.isNaN(bytesWithout) && values.size() > 0;
            if (!dictionary.lookUp(
                    values, ids, first ? (int) Math.max(1, MAX_DISTINCT_SHARE * values.size()) : Integer.MAX_VALUE)) {
                return null;
            }
            Vector entries = dictionary.entries();
            int width = Math.max(1, BitPacking.widthOf(Math.max(0, entries.size() - 1)));
            page.clear();
            if (first) {
                writeValues(values);
                bytesWithout = (double) page.size() / values.size() * valueCount;
                page.clear();
            }
            // A tie goes to the dictionary, which filters and readers are quicker with.
            if (entries.byteSize() > settings.dictionaryBytes()
                    || (entries.size() > 1 && entries.byteSize() + (width - 1) * valueCount / 8.0 > bytesWithout)) {
                return null;
            }
            source.writeLevels(page);
            page.writeByte(width);
            RleHybrid.encode(ids, values.size(), width, page);
            addPage(
                    chunk,
                    source,
                    Encoding.RLE_DICTIONARY,
                    entries.size() < values.size() / 2 ? used(entries, ids, values.size()) : values);
        }
        Vector entries = dictionary.entries();
        level = settings.level();
        page.clear();
        PlainEncoding.encode(entries, leaf.stored(), page);
        chunk.dictionary = new DictionaryPage(compress(), page.size(), entries.size(), Encoding.PLAIN);
        chunk.bloomFilter = newBloomFilter(entries.size());
        insert(chunk.bloomFilter, entries);
        return chunk;
    }

    /** Returns the entries that a page refers to. */
    private static Vector used(Vector entries, int[] ids, int count) {
        boolean[] seen = new boolean[entries.size()];
        for (int i = 0; i < count; i++) {
            seen[ids[i]] = true;
        }
        PageValues used = PageValues.of(entries.type());
        for (int from = 0, to = 0; from < seen.length; from = ++to) {
            while (to < seen.length && seen[to]) {
                to++;
            }
            used.addFlat(entries, from, to);
        }
        return used.view();
    }

    /** Delta encodings leave zstd far fewer bytes to work on than PLAIN does. */
    private Encoding writeValues(Vector values) {
        PrimitiveTypeName physical = leaf.stored().getPrimitiveTypeName();
        int count = values.size();
        boolean delta = settings.delta() && count > 0;
        if (delta && (physical == PrimitiveTypeName.INT32 || physical == PrimitiveTypeName.INT64)) {
            DeltaPacking.encode(((LongVector) values).values(), count, physical == PrimitiveTypeName.INT32, page);
            return Encoding.DELTA_BINARY_PACKED;
        } else if (delta && physical == PrimitiveTypeName.BINARY) {
            int[] offsets = ((BytesVector) values).offsets();
            long[] lengths = bench.longs(count);
            for (int i = 0; i < count; i++) {
                lengths[i] = (long) offsets[i + 1] - offsets[i];
            }
            DeltaPacking.encode(lengths, count, true, page);
            page.write(((BytesVector) values).data(), offsets[0], offsets[count]);
            return Encoding.DELTA_LENGTH_BYTE_ARRAY;
        }
        PlainEncoding.encode(values, leaf.stored(), page);
        return Encoding.PLAIN;
    }

    /** {@code distinct} holds each of the page's values at least once. */
    private void addPage(EncodedChunk chunk, Shredder source, Encoding encoding, Vector distinct) {
        Vector extremes = Extremes.of(distinct);
        int nulls = source.entries() - source.values().size();
        int nans = Extremes.countNaN(source.values());
        if (LongVector.isFloating(distinct.type())) {
            chunk.floatMetrics.add(source.entries(), nulls, nans, extremes);
        }
        // Engines disagree on where NaN sorts, so a page that has one gets no statistics that could mislead them.
        Statistics.Builder statistics = Statistics.getBuilderForReading(leaf.stored());
        if (leaf.hasStatistics() && nans == 0) {
            statistics.withNumNulls(nulls);
            if (extremes.size() > 0) {
                statistics.withMin(bound(extremes, 0)).withMax(bound(extremes, 1));
            }
        }
        chunk.pages.add(new EncodedChunk.Page(
                compress(), page.size(), source.entries(), source.rows(), encoding, statistics.build()));
    }

    /** Every row group's bounds stay in memory until the file ends, so huge values are cut, and rounded outward. */
    private byte[] bound(Vector extremes, int which) {
        byte[] value = PlainEncoding.encodeOne(extremes, which, leaf.stored());
        if (value.length <= MAX_BOUND_BYTES || leaf.stored().getPrimitiveTypeName() != PrimitiveTypeName.BINARY) {
            return value;
        }
        BinaryTruncator truncator = BinaryTruncator.getTruncator(leaf.stored());
        Binary whole = Binary.fromConstantByteArray(value);
        return (which == 0
                        ? truncator.truncateMin(whole, MAX_BOUND_BYTES)
                        : truncator.truncateMax(whole, MAX_BOUND_BYTES))
                .getBytes();
    }

    private BytesInput compress() {
        byte[] compressed = bench.compression().compress(settings.codec(), level, page);
        // Packed random values do not shrink, and the pages that follow are then searched only in passing.
        level = compressed.length > 0.99 * page.size() && page.size() > MIN_TELLING_PAGE_BYTES
                ? Math.min(settings.level(), HASTY_LEVEL)
                : settings.level();
        return BytesInput.from(compressed);
    }

    private @Nullable BloomFilter newBloomFilter(long distinctAtMost) {
        if (leaf.bloomFilterError() == 0) {
            return null;
        }
        int bits = BlockSplitBloomFilter.optimalNumOfBits(Math.max(1, distinctAtMost), leaf.bloomFilterError());
        return new BlockSplitBloomFilter(
                bits / Byte.SIZE,
                Math.max(BlockSplitBloomFilter.LOWER_BOUND_BYTES, Integer.highestOneBit(settings.bloomFilterBytes())));
    }

    private void insert(@Nullable BloomFilter filter, Vector values) {
        for (int row = 0; filter != null && row < values.size(); row++) {
            filter.insertHash(
                    filter.hash(Binary.fromConstantByteArray(PlainEncoding.encodeOne(values, row, leaf.stored()))));
        }
    }
}
