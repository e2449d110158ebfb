package dev.lakehouse.benchmarks.iceberg;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Opens tables and catalogs with stock Iceberg. */
public final class IcebergTables {
    private IcebergTables() {}

    /** Lists the data files of the table that a {@code metadata.json} describes. */
    public static List<String> dataFiles(String metadataLocation) throws IOException {
        List<String> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks =
                open(metadataLocation).newScan().planFiles()) {
            tasks.forEach(task -> files.add(task.file().location()));
        }
        return files;
    }

    static Table open(String metadataLocation) {
        return new BaseTable(new StaticTableOperations(metadataLocation, new HadoopFileIO(hadoop())), metadataLocation);
    }

    static JdbcCatalog catalog(String url, Path folder) {
        return catalog(url, folder, CatalogProperties.CLIENT_POOL_SIZE_DEFAULT);
    }

    static JdbcCatalog catalog(String url, Path folder, int connections) {
        var catalog = new JdbcCatalog();
        catalog.setConf(hadoop());
        catalog.initialize(
                "bench",
                Map.of(
                        CatalogProperties.URI,
                        url,
                        CatalogProperties.CLIENT_POOL_SIZE,
                        String.valueOf(connections),
                        CatalogProperties.WAREHOUSE_LOCATION,
                        folder.resolve("warehouse").toString()));
        return catalog;
    }

    /** Spares Iceberg the checksum files that Hadoop's default local file system writes and verifies. */
    private static Configuration hadoop() {
        var configuration = new Configuration();
        configuration.set("fs.file.impl", RawLocalFileSystem.class.getName());
        return configuration;
    }
}
