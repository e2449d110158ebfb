package dev.lakehouse.core.parquet.write;

import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.jspecify.annotations.Nullable;

/** One column of one row group, compressed and ready for a file. */
public final class EncodedChunk {
    /** A data page. Its entries count nulls and empty lists too. */
    record Page(
            BytesInput bytes,
            int uncompressedSize,
            int entries,
            int rows,
            Encoding encoding,
            Statistics<?> statistics) {}

    final LeafColumn leaf;
    final List<Page> pages = new ArrayList<>();
    final FloatMetrics floatMetrics = new FloatMetrics();

    @Nullable
    DictionaryPage dictionary;

    @Nullable
    BloomFilter bloomFilter;

    EncodedChunk(LeafColumn leaf) {
        this.leaf = leaf;
    }

    /** Returns the bytes that the pages take in a file, without their headers. */
    public long byteSize() {
        return (dictionary == null ? 0 : dictionary.getBytes().size())
                + pages.stream().mapToLong(page -> page.bytes().size()).sum();
    }
}
