package dev.lakehouse;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.spi.LakehouseProvider;
import dev.lakehouse.spi.LakehouseSettings;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.jspecify.annotations.Nullable;

/**
 * An Apache Iceberg lakehouse inside this JVM. It is thread-safe and meant to live as long as the application.
 *
 * <pre>{@code
 * record Order(long id, String customer, Instant placedAt) {}
 *
 * try (Lakehouse lake = Lakehouse.local(Path.of("lake"))) {
 *     LakeTable orders = lake.newTable("sales.orders").schema(Order.class).createIfAbsent();
 *     orders.append(List.of(new Order(1, "ada", Instant.now())));
 *     List<Order> adas = orders.scan().where("customer = ?", "ada").list(Order.class);
 * }
 * }</pre>
 *
 * <p>A table's name is its namespace and its own name, joined by dots: {@code sales.orders} or {@code sales.eu.orders}.
 * These names are case-sensitive.
 */
public interface Lakehouse extends AutoCloseable {
    /** Opens the lakehouse in a folder, creating it if need be. See {@link Builder#local}. */
    static Lakehouse local(Path folder) {
        return builder().local(folder).build();
    }

    /**
     * Opens the lakehouse that a DataOS Lakehouse or Depot manifest describes. See {@link Builder#manifest}.
     *
     * @throws InvalidInputException listing every mistake in the manifest, each with its file and line
     */
    static Lakehouse fromManifest(Path file) {
        return builder().manifest(LakeManifest.at(file)).build();
    }

    /** Starts to describe a lakehouse by its metastore, storage and compute. */
    static Builder builder() {
        return new Builder();
    }

    /** Starts to describe a new table. Creating it creates its namespace too. */
    TableBuilder newTable(String name);

    /**
     * Returns a handle on an existing table.
     *
     * @throws NotFoundException if there is no such table
     */
    LakeTable table(String name);

    /** Tells whether a table has this name. */
    boolean tableExists(String name);

    /** Lists the full names of all tables, sorted. */
    List<String> tables();

    /** Lists the full names of the tables directly in a namespace, sorted. */
    List<String> tables(String namespace);

    /** Gives a table another name, creating the new namespace if need be. Its files stay where they are. */
    void renameTable(String from, String to);

    /**
     * Forgets a table. Its files stay, so it can be {@linkplain #registerTable registered} again. {@link TableMaintenance#purge()} deletes them too.
     *
     * @return whether there was such a table
     */
    boolean dropTable(String name);

    /**
     * Adopts an existing Iceberg table in place. None of its files is deleted until {@link LakeTable#takeOwnership()}.
     *
     * @param metadataLocation the table's current {@code metadata.json}
     */
    LakeTable registerTable(String name, String metadataLocation);

    /**
     * Copies the rows of Parquet, CSV or JSON files into a table, in one commit. An absent table is created with the files' columns.
     *
     * @param sources files, folders that are searched to any depth, or patterns such as {@code *.csv}
     */
    Commit load(String table, Path... sources);

    /** Starts to describe a load that has options, or reads from the lakehouse's storage. */
    LakeLoad newLoad(String table);

    /** Starts to describe tables that are made from files and from one another. One query alone is a materialized view. */
    Pipeline newPipeline(String name);

    /** Finds out which tables pipelines have made from which. It opens every table. */
    Lineage lineage();

    /**
     * Compares a table with its definition in YAML, or in an Avro schema whose file ends in {@code .avsc}. It changes nothing.
     *
     * @throws InvalidInputException listing the mistakes in the file
     */
    TablePlan planTable(Path definition);

    /**
     * Runs one SQL statement, which needs {@code compute-duckdb} on the classpath. A query is lazy, as a scan is: each
     * terminal call reads one snapshot of each table afresh. Any other statement has taken effect when this returns, and
     * its rows report on it.
     *
     * <pre>{@code
     * lake.sql("select customer, sum(total) from sales.orders where id > ? group by 1", 5).show();
     * }</pre>
     *
     * @param parameters one value for each {@code ?}; in {@code in (?)}, a collection stands for its elements
     */
    Rows sql(String statement, @Nullable Object @Nullable ... parameters);

    /**
     * Stores a query as an Iceberg view, which {@link #sql} reads as it does a table. It creates the namespace too.
     *
     * @throws AlreadyExistsException if a table or a view has the name
     */
    void createView(String name, String query);

    /** Creates a view, or gives the one that has this name a new version. */
    void createOrReplaceView(String name, String query);

    /** Lists the full names of all views, sorted. */
    List<String> views();

    /**
     * Drops a view.
     *
     * @return whether there was such a view
     */
    boolean dropView(String name);

    /**
     * Runs a block once, and commits everything that it did to the transaction's tables atomically. If the block throws,
     * nothing is committed and no file is left.
     *
     * <pre>{@code
     * lake.transaction(tx -> {
     *     tx.table("sales.orders").append(orders);
     *     tx.table("sales.lines").append(lines);
     * });
     * }</pre>
     *
     * @throws CommitConflictException if another writer changed rows or properties that the block had read
     */
    void transaction(Consumer<? super LakeTransaction> block);

    /** Views records or beans as {@code Rows}, with the schema that {@link TableBuilder#schema(Class)} would give. */
    <T> Rows rows(Class<T> type, Iterable<? extends T> objects);

    /** Views records, beans or maps as {@code Rows} of the given schema. */
    Rows rows(Schema schema, Iterable<?> objects);

    /**
     * Views a query of another database as {@code Rows}, which are streamed. Each terminal call runs it afresh.
     *
     * <pre>{@code
     * lake.newTable("crm.people").createFrom(lake.rows(dataSource, "select * from people"));
     * }</pre>
     */
    Rows rows(DataSource database, String query, @Nullable Object @Nullable ... parameters);

    /** Views what is left of a JDBC result as {@code Rows}, which are streamed and can be read once. The caller closes the result. */
    Rows rows(ResultSet result);

    /**
     * Creates an empty namespace.
     *
     * @throws AlreadyExistsException if it exists
     */
    void createNamespace(String namespace);

    /** Tells whether a namespace exists, on its own or as the parent of another. */
    boolean namespaceExists(String namespace);

    /** Lists the full names of all namespaces, nested ones too, sorted. */
    List<String> namespaces();

    /**
     * Drops a namespace, which must be empty.
     *
     * @return whether there was such a namespace
     */
    boolean dropNamespace(String namespace);

    /** Returns a namespace's properties. */
    Map<String, String> namespaceProperties(String namespace);

    /** Sets one property of a namespace. */
    void setNamespaceProperty(String namespace, String key, String value);

    /** Removes one property of a namespace, if it is set. */
    void removeNamespaceProperty(String namespace, String key);

    /** Returns the queue of maintenance jobs. */
    Jobs jobs();

    /**
     * Returns this lakehouse as a principal may use it. Every call is checked against the {@linkplain #governance() rules} as they are then, and
     * recorded. It is cheap to make, and closing it does nothing.
     *
     * @throws NotFoundException if there is no such principal
     */
    Lakehouse as(String principal);

    /** Returns the principals, the rules for them, and the audit trail. */
    Governance governance();

    /** Returns the means to describe or delete the lakehouse as a whole. */
    Deployment deployment();

    /** Returns Iceberg's own view of the catalog, which is also a {@code ViewCatalog} and a {@code SupportsNamespaces}. */
    Catalog iceberg();

    /**
     * Tries the metastore, and a write, read, listing and delete of a small file in the warehouse, and says in words what
     * is wrong. A read-only lakehouse only lists.
     */
    Checkup check();

    /** Frees every thread, connection and temporary file. Calls that are still running fail, and a running job goes back into the queue. */
    @Override
    void close();

    /** Describes a lakehouse. A metastore and a storage are required. */
    final class Builder {
        private @Nullable Metastore metastore;
        private @Nullable Storage storage;
        private @Nullable String name;
        private @Nullable String runAs;
        private Compute compute = Compute.embedded();
        private ClusterSize clusterSize = ClusterSize.UNSET;
        private ProgressListener progress = report -> {};
        private final List<LakeListener> listeners = new ArrayList<>();
        private Clock clock = Clock.systemUTC();
        private boolean readOnly;
        private boolean upgradeMetastore;
        private @Nullable Integer workers;
        private JobTiming jobTiming = JobTiming.defaults();
        private @Nullable MaintenancePolicy maintenance;

        private Builder() {}

        /** Keeps everything in one folder: a SQLite metastore in {@code catalog.db} and tables under {@code warehouse}. */
        public Builder local(Path folder) {
            return metastore(Metastore.sqlite(folder.resolve("catalog.db")))
                    .storage(Storage.local(folder.resolve("warehouse")));
        }

        /**
         * Reads and validates a manifest, and sets what it describes: the metastore and the storage, the catalog's name, the name to run as, the workers, automatic maintenance and the cluster's size if it gives them, and {@link #readOnly()} for a Depot that may only read. It connects to nothing.
         *
         * @throws InvalidInputException listing every mistake in the manifest, each with its file and line
         */
        public Builder manifest(LakeManifest manifest) {
            provider().configure(this, requireNonNull(manifest, "manifest"));
            return this;
        }

        /** Sets where the list of tables is kept. */
        public Builder metastore(Metastore metastore) {
            this.metastore = requireNonNull(metastore, "metastore");
            return this;
        }

        /** Sets where the tables' files are kept. */
        public Builder storage(Storage storage) {
            this.storage = requireNonNull(storage, "storage");
            return this;
        }

        /** Sets what does the work. The default is {@link Compute#embedded()}. */
        public Builder compute(Compute compute) {
            this.compute = requireNonNull(compute, "compute");
            return this;
        }

        /** Sizes a cluster that the compute starts, as a manifest's {@code sparkCluster} does. Each size that the compute sets itself wins. */
        public Builder clusterSize(ClusterSize size) {
            this.clusterSize = requireNonNull(size, "size");
            return this;
        }

        /** Sets the catalog's name in the metastore. Unset, it is the only catalog there, or {@code lakehouse} if there is none. */
        public Builder name(String catalogName) {
            this.name = requireNonNull(catalogName, "catalogName");
            return this;
        }

        /**
         * Names the application. The name is recorded in its snapshots and in the audit trail and, if it is a principal's, as the owner of what it
         * creates. The application stays trusted: only {@link Lakehouse#as} checks calls.
         */
        public Builder runAs(String identity) {
            if (identity.isBlank() || identity.chars().anyMatch(Character::isISOControl)) {
                throw new InvalidInputException("The name to run as is blank, or has a control character.");
            }
            this.runAs = identity;
            return this;
        }

        /** Refuses every write, and so needs only the right to read. The catalog must exist already. */
        public Builder readOnly() {
            this.readOnly = true;
            return this;
        }

        /** Allows a migration of the metastore after which older releases cannot open it. Other migrations need no leave. */
        public Builder upgradeMetastore() {
            this.upgradeMetastore = true;
            return this;
        }

        /** Reports on appends, loads and scans while they run. See {@link ProgressListener#console()}. */
        public Builder progress(ProgressListener listener) {
            this.progress = requireNonNull(listener, "listener");
            return this;
        }

        /** Adds a listener for commits, scans and jobs. */
        public Builder listener(LakeListener listener) {
            listeners.add(requireNonNull(listener, "listener"));
            return this;
        }

        /**
         * Sets the clock that dates snapshots, and by which snapshots, refs and retained rows grow old. It is for tests. A commit
         * fails if the clock is ahead of the system's, or behind the table's last commit.
         */
        public Builder clock(Clock clock) {
            this.clock = requireNonNull(clock, "clock");
            return this;
        }

        /**
         * Runs queued jobs from the start, whoever submits them. A worker starts a job only while fewer than {@code count} are running
         * in all processes together, and 0 leaves them to others. Unset, there is one worker, which starts once this lakehouse submits or
         * awaits a job, or finds unfinished ones as it opens.
         */
        public Builder workers(int count) {
            if (count < 0) {
                throw new InvalidInputException("The number of workers is " + count + ", and cannot be negative.");
            }
            this.workers = count;
            return this;
        }

        /** Sets how this lakehouse's workers retry, and how often it looks for work. */
        public Builder jobTiming(JobTiming timing) {
            this.jobTiming = requireNonNull(timing, "timing");
            return this;
        }

        /** Keeps every table in shape for as long as the lakehouse is open, by {@link MaintenancePolicy#defaults()}. */
        public Builder automaticMaintenance() {
            return automaticMaintenance(MaintenancePolicy.defaults());
        }

        /** Keeps the tables in shape by a policy, or by {@linkplain TableMaintenance#setPolicy their own}. */
        public Builder automaticMaintenance(MaintenancePolicy policy) {
            if (policy.retention() != null) {
                throw new InvalidInputException(
                        "Rows are retained table by table. Give that policy to table.maintenance().setPolicy(...).");
            }
            this.maintenance = policy;
            return this;
        }

        /** Opens the lakehouse. The caller closes it. */
        public Lakehouse build() {
            if (metastore == null || storage == null) {
                throw new InvalidInputException(
                        "A lakehouse needs a metastore and a storage. Call metastore(...) and storage(...), or local(folder).");
            }
            return provider()
                    .open(new LakehouseSettings(
                            metastore,
                            storage,
                            compute,
                            clusterSize,
                            name,
                            runAs,
                            readOnly,
                            upgradeMetastore,
                            progress,
                            List.copyOf(listeners),
                            clock,
                            workers,
                            jobTiming,
                            maintenance));
        }

        private static LakehouseProvider provider() {
            return ServiceLoader.load(LakehouseProvider.class, Lakehouse.class.getClassLoader())
                    .findFirst()
                    .orElseThrow(
                            () -> new UnsupportedFeatureException(
                                    "Only the Lakehouse API is on the classpath. Add the dependency dev.lakehouse:lakehouse-core."));
        }
    }
}
