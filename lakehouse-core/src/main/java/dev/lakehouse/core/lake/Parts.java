package dev.lakehouse.core.lake;

import dev.lakehouse.Compute;
import dev.lakehouse.Storage;
import dev.lakehouse.core.commit.IcebergCatalog;
import dev.lakehouse.core.commit.MetadataFiles;
import dev.lakehouse.core.commit.Tables;
import dev.lakehouse.core.commit.Transaction;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.mapping.Mappers;
import dev.lakehouse.core.metastore.CatalogRecord;
import dev.lakehouse.core.metastore.Database;
import dev.lakehouse.core.metastore.Namespaces;
import dev.lakehouse.core.metastore.Ownership;
import dev.lakehouse.core.metastore.Pointers;
import dev.lakehouse.core.parquet.codec.Workbench;
import dev.lakehouse.core.read.ReadContext;
import dev.lakehouse.core.rows.RowsContext;
import dev.lakehouse.core.storage.LocalFileIO;
import dev.lakehouse.core.write.WriteContext;
import dev.lakehouse.spi.LakehouseSettings;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.io.FileIO;

/** Everything that one open lakehouse is made of. */
record Parts(
        CatalogRecord catalog,
        Database database,
        Namespaces namespaces,
        Pointers pointers,
        Tables tables,
        ReadContext reads,
        WriteContext writes) {
    /** The cache of table metadata takes this part of the memory budget. */
    private static final int METADATA_CACHE_DIVISOR = 40;

    static Parts open(LakehouseSettings settings) {
        return open(settings, new LocalFileIO(settings.readOnly()));
    }

    static Parts open(LakehouseSettings settings, FileIO io) {
        Database database = Database.open(settings.metastore(), settings.readOnly());
        try {
            String warehouse = LocalFileIO.locationOf(((Storage.Local) settings.storage()).folder());
            CatalogRecord catalog = Failures.translating(
                    "open the metastore",
                    () -> CatalogRecord.open(database, settings.name(), warehouse, settings.upgradeMetastore()));
            Workers workers = new Workers((Compute.Embedded) settings.compute());
            Workbench.Pool workbenches = new Workbench.Pool(workers.threads() + 1);
            Namespaces namespaces = new Namespaces(database, catalog.name());
            Pointers pointers = new Pointers(database, catalog.name(), namespaces, Pointers.Kind.TABLE);
            MetadataFiles metadata = new MetadataFiles(io, workers.memory() / METADATA_CACHE_DIVISOR);
            return new Parts(
                    catalog,
                    database,
                    namespaces,
                    pointers,
                    new Tables(
                            pointers,
                            new Ownership(database, catalog.name()),
                            metadata,
                            catalog.warehouse(),
                            workers.io()),
                    new ReadContext(workers, workbenches),
                    new WriteContext(workers, workbenches, new RowsContext(new Mappers(workers), settings.progress())));
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    RowsContext rows() {
        return writes.rows();
    }

    Catalog newIcebergCatalog() {
        return new IcebergCatalog(
                catalog.name(),
                namespaces,
                pointers,
                new Pointers(database, catalog.name(), namespaces, Pointers.Kind.VIEW),
                tables);
    }

    void transaction(Consumer<Transaction> block) {
        checkWritable();
        tables.newTransaction().run(block);
    }

    void checkOpen() {
        writes.workers().checkOpen();
    }

    void checkWritable() {
        checkOpen();
        if (database.isReadOnly()) {
            throw Failures.readOnly();
        }
    }

    /** Runs work on the metastore or on table metadata. {@code action} completes the words "Could not". */
    <T> T call(String action, Supplier<T> work) {
        checkOpen();
        return Failures.translating(action, work);
    }

    void run(String action, Runnable work) {
        call(action, () -> {
            work.run();
            return true;
        });
    }

    void close() {
        writes.workers().close();
        writes.workbenches().close();
        database.close();
    }
}
