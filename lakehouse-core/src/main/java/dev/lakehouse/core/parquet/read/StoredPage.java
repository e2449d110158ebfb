package dev.lakehouse.core.parquet.read;

import com.github.luben.zstd.ZstdException;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.parquet.codec.ByteSource;
import dev.lakehouse.core.parquet.codec.DamagedDataException;
import dev.lakehouse.core.parquet.codec.Workbench;
import io.airlift.compress.MalformedInputException;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import shaded.parquet.org.apache.thrift.protocol.TProtocolException;

/** A page whose header has been read, and whose body has not. */
record StoredPage(PageHeader header, long bodyPosition) {
    /** Far above what any writer puts in a page. They bound what a damaged header can make us allocate. */
    private static final int MAX_VALUES = 1 << 26;

    private static final int MAX_BYTES = (1 << 30) + (1 << 29);

    /** A larger page holds huge values, and is read only if the heap has room for the copies that a load makes. */
    private static final int ORDINARY_BYTES = 1 << 28;

    private static final int COPIES = 8;

    /** A page is decoded whole, at up to 24 bytes a value, and several are read at once. */
    private static final int HEAP_PER_VALUE = 256;

    static StoredPage at(long position, FileBytes bytes) throws IOException {
        FileBytes.Window in = bytes.window(position);
        StoredPage page = new StoredPage(readHeader(in), in.position());
        bytes.check(page.bodyPosition, page.header.compressed_page_size);
        int size = page.header.uncompressed_page_size;
        if (page.valueCount() < 0 || page.valueCount() > MAX_VALUES || size < 0 || size > MAX_BYTES) {
            throw new DamagedDataException("a page claims " + page.valueCount() + " values in " + size
                    + " bytes, and the limits are " + MAX_VALUES + " and " + MAX_BYTES);
        }
        long heap = Runtime.getRuntime().maxMemory();
        if (size > Math.max(ORDINARY_BYTES, heap / COPIES) || page.valueCount() > heap / HEAP_PER_VALUE) {
            throw new UnsupportedFeatureException("A Parquet file has a page of " + page.valueCount() + " values in "
                    + size + " bytes, which is too large for a heap of " + heap + ". Give the JVM more, with -Xmx.");
        }
        return page;
    }

    private static PageHeader readHeader(FileBytes.Window in) throws IOException {
        long position = in.position();
        try {
            return Util.readPageHeader(in);
        } catch (IOException e) {
            if (e.getCause() instanceof TProtocolException) {
                throw new DamagedDataException("the page header at byte " + position, e);
            }
            throw e;
        }
    }

    boolean isDictionary() {
        return header.type == PageType.DICTIONARY_PAGE;
    }

    boolean isData() {
        return header.type == PageType.DATA_PAGE || isVersion2();
    }

    boolean isVersion2() {
        return header.type == PageType.DATA_PAGE_V2;
    }

    /** Counts nulls and empty lists too. */
    int valueCount() {
        return switch (header.type) {
            case DATA_PAGE -> header.data_page_header.num_values;
            case DATA_PAGE_V2 -> header.data_page_header_v2.num_values;
            case DICTIONARY_PAGE -> header.dictionary_page_header.num_values;
            case INDEX_PAGE -> 0;
        };
    }

    Encoding encoding() {
        return isDictionary()
                ? Encoding.PLAIN
                : isVersion2() ? header.data_page_header_v2.encoding : header.data_page_header.encoding;
    }

    long end() {
        return bodyPosition + header.compressed_page_size;
    }

    /** Reads, checks and decompresses the body. It lies in the workbench, unless vectors are going to point into it. */
    ByteSource body(CompressionCodecName codec, FileBytes bytes, Workbench bench) throws IOException {
        int storedSize = header.compressed_page_size;
        byte[] stored = bench.stored(storedSize);
        bytes.read(bodyPosition, stored, storedSize);
        if (header.isSetCrc()) {
            CRC32 crc = new CRC32();
            crc.update(stored, 0, storedSize);
            if ((int) crc.getValue() != header.crc) {
                throw new DamagedDataException("the page at byte " + bodyPosition + " does not match its checksum");
            }
        }
        int size = header.uncompressed_page_size;
        byte[] body =
                encoding() == Encoding.DELTA_LENGTH_BYTE_ARRAY ? new byte[size + ByteSource.PADDING] : bench.page(size);
        ByteSource source = new ByteSource(stored, 0, storedSize);
        DataPageHeaderV2 v2 = isVersion2() ? header.data_page_header_v2 : null;
        // A version 2 page keeps its levels uncompressed, in front.
        int levels = v2 == null ? 0 : v2.repetition_levels_byte_length + v2.definition_levels_byte_length;
        System.arraycopy(stored, source.skip(levels), body, 0, levels);
        boolean compressed = v2 == null || v2.is_compressed;
        try {
            bench.compression()
                    .decompress(
                            compressed ? codec : CompressionCodecName.UNCOMPRESSED,
                            source,
                            body,
                            levels,
                            size - levels);
        } catch (IOException | MalformedInputException | ZstdException | IllegalArgumentException e) {
            throw new DamagedDataException("the " + codec + " data at byte " + bodyPosition, e);
        }
        return new ByteSource(body, 0, size);
    }
}
