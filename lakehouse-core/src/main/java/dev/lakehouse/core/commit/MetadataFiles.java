package dev.lakehouse.core.commit;

import com.github.benmanes.caffeine.cache.Cache;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.flow.Caches;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** Reads and writes {@code metadata.json} files. They never change, so they are cached by location. */
public final class MetadataFiles {
    private static final int MAX_FORMAT_VERSION = 3;
    private static final Pattern VERSION = Pattern.compile("(?:^|/)v?(\\d{1,9})[-.][^/]*$");

    private final FileIO io;
    private final Cache<String, TableMetadata> cache;

    public MetadataFiles(FileIO io, long cacheBytes) {
        this.io = io;
        this.cache = Caches.of(
                cacheBytes,
                table -> 4_000
                        + 1_500L * table.snapshots().size()
                        + 300L * table.previousFiles().size()
                        + 300L * table.lastColumnId() * table.schemas().size());
    }

    static void checkVersion(TableMetadata table) {
        if (table.formatVersion() > MAX_FORMAT_VERSION) {
            throw new UnsupportedFeatureException("The table at " + table.location() + " has Iceberg format version "
                    + table.formatVersion() + ". Versions up to " + MAX_FORMAT_VERSION + " are supported.");
        }
    }

    /** Returns the location for a file in a table's metadata folder. */
    static String locationFor(TableMetadata table, String fileName) {
        return LocationUtil.stripTrailingSlash(
                        table.property(TableProperties.WRITE_METADATA_LOCATION, table.location() + "/metadata"))
                + "/" + fileName;
    }

    FileIO io() {
        return io;
    }

    TableMetadata read(String location) {
        TableMetadata table = cache.getIfPresent(location);
        if (table == null) {
            table = TableMetadataParser.read(io, location);
            checkVersion(table);
            cache.put(location, table);
        }
        return table;
    }

    /** Writes the version that follows {@code base}, and returns it as it would be read back. */
    TableMetadata write(@Nullable TableMetadata base, TableMetadata next) {
        Matcher previous = VERSION.matcher(base == null ? "" : base.metadataFileLocation());
        int version = previous.find() ? Integer.parseInt(previous.group(1)) + 1 : 0;
        String extension = TableMetadataParser.getFileExtension(
                next.property(TableProperties.METADATA_COMPRESSION, TableProperties.METADATA_COMPRESSION_DEFAULT));
        String location =
                locationFor(next, String.format(Locale.ROOT, "%05d-%s%s", version, UUID.randomUUID(), extension));
        try {
            TableMetadataParser.write(next, io.newOutputFile(location));
        } catch (RuntimeException e) {
            Leftovers.delete(io, List.of(location));
            throw e;
        }
        return TableMetadata.buildFrom(next)
                .withMetadataLocation(location)
                .discardChanges()
                .build();
    }

    /** Caches a version that has just become current, in place of the one before. */
    void published(@Nullable TableMetadata base, TableMetadata current) {
        cache.put(current.metadataFileLocation(), current);
        if (base != null) {
            cache.invalidate(base.metadataFileLocation());
        }
    }
}
