package dev.lakehouse.core.config;

import static dev.lakehouse.core.config.Shape.block;
import static dev.lakehouse.core.config.Shape.matching;
import static dev.lakehouse.core.config.Shape.oneOf;
import static dev.lakehouse.core.config.Shape.optional;
import static dev.lakehouse.core.config.Shape.required;

import dev.lakehouse.core.config.Shape.Block;
import dev.lakehouse.core.config.Shape.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.postgresql.PGProperty;

/** Everything that a manifest may say. {@code docs/manifest.schema.json} is written from it. */
final class Model {
    static final String JDBC = "iceberg-jdbc-catalog";

    static final Shape ANY_TEXT = matching("[\\s\\S]*", "text");
    static final Shape TEXT = matching("\\s*\\S[\\s\\S]*", "text");

    private static final String KUBERNETES = "For Kubernetes. It is validated, and has no effect.";
    private static final String UNUSED = "It is validated, and has no effect in this release.";

    private static final Shape REMARK = new Shape.Remark();
    private static final Shape FLAG = oneOf("true", "false");
    private static final Shape COUNT = new Shape.Whole(0, 100_000);
    private static final Shape POSITIVE = new Shape.Whole(1, 100_000);
    private static final Shape PROPERTIES = new Shape.Dictionary(ANY_TEXT);
    private static final Shape NAME = matching("[\\w.-]+", "a name of letters, digits, dots, dashes and underscores");
    private static final Shape SECRET_ID =
            matching("([\\w.-]+:)?[\\w.-]+", "the id of a secret, as name or tenant:name");
    static final Shape.Scalar ADDRESS = matching(
            "(https?://)?([\\w.-]+|\\[[0-9A-Fa-f:.]+\\])(:\\d{1,5})?(/[^\\s?#]*)?",
            "an address such as https://host:port, without credentials");
    private static final Shape HOST = matching(
            "[\\w.-]+|\\[[0-9A-Fa-f:.]+\\]|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*",
            "a host name or an IP address, without a port");
    private static final Shape FOLDER = matching(
            "(?!(.*/)?\\.\\.?(/|$))(?!.*//)[^?#\\\\\\x00-\\x1f]*",
            "a path without ?, #, \\, // or folders named . or ..");

    private static final Shape CPU = matching("\\d+m|\\d*\\.?\\d+", "a number of cores, such as 2 or 500m");
    private static final Shape MEMORY =
            matching("\\d*\\.?\\d+([KMGTPE]i|[kmMGTPE]|[eE]\\d+)?", "a size such as 512Mi or 2Gi");
    private static final Shape JVM_MEMORY = matching("0*[1-9]\\d*([kmgtKMGT][bB]?)?", "a size such as 512m or 2g");
    private static final Block AMOUNTS = block(optional("cpu", CPU), optional("memory", MEMORY));
    private static final Block RESOURCES = block(optional("requests", AMOUNTS), optional("limits", AMOUNTS));
    private static final Block SIZING = block(
            optional("resources", RESOURCES).about(KUBERNETES),
            optional(
                            "autoScaling",
                            block(
                                    optional("enabled", FLAG),
                                    optional("minReplicas", COUNT),
                                    optional("maxReplicas", COUNT),
                                    optional("targetMemoryUtilizationPercentage", COUNT),
                                    optional("targetCPUUtilizationPercentage", COUNT)))
                    .about(KUBERNETES));
    private static final Block DEPLOYMENT =
            block(optional("replicas", COUNT).about(KUBERNETES)).and(SIZING.fields());
    private static final Block SHERPA = block(optional("replicas", COUNT).about("How many jobs run at once."))
            .and(SIZING.fields());
    private static final Shape PERIOD = matching("never|" + Periods.PATTERN, "a time such as 7d, 12h or 30m, or never");
    private static final Block MAINTENANCE = block(
            required("enabled", FLAG),
            optional("compact", FLAG)
                    .about("Whether to rewrite files when a table's health asks for it. The default is true."),
            optional("expireAfter", PERIOD).about("The age at which snapshots expire. The default is 7d."),
            optional("keepLast", new Shape.Whole(1, 1_000_000))
                    .about("How many snapshots stay, however old. The default is 10."),
            optional("removeOrphansEvery", PERIOD).about("The default is 7d."));
    private static final Block SPARK_PROCESS = block(
            optional("cores", POSITIVE),
            optional("coreRequest", CPU),
            optional("coreLimit", CPU),
            optional("memory", JVM_MEMORY));
    private static final Block SPARK_CLUSTER = block(
            optional("server", RESOURCES).about(KUBERNETES),
            optional("driver", SPARK_PROCESS).about("It runs beside this JVM, so only memory has an effect."),
            optional("executor", SPARK_PROCESS.and(List.of(optional("instances", POSITIVE)))));

    private static final Block IN_BUCKET = block(
            optional("relativePath", FOLDER).about("The warehouse's folder."),
            optional("format", oneOf("ICEBERG")),
            optional("endpoint", ADDRESS).about("Another server than the vendor's."));
    private static final Block S3 = block(
                    required("bucket", NAME), optional("scheme", oneOf("s3", "s3a")), optional("region", NAME))
            .and(IN_BUCKET.fields());
    private static final Block ABFSS = block(
                    required("account", NAME), required("container", NAME), optional("endpointSuffix", NAME))
            .and(IN_BUCKET.fields());
    private static final Block GCS = block(required("bucket", NAME)).and(IN_BUCKET.fields());
    private static final Block ON_DISK = block(optional("path", TEXT).about("Relative to this file's folder."));

    /** The driver's settings that the block and its secret have their own keys for. */
    private static final Set<PGProperty> SPOKEN_FOR =
            Set.of(PGProperty.PG_HOST, PGProperty.PG_PORT, PGProperty.PG_DBNAME, PGProperty.USER, PGProperty.PASSWORD);

    static final List<Field> DRIVER_SETTINGS = Arrays.stream(PGProperty.values())
            .filter(setting -> !SPOKEN_FOR.contains(setting))
            .map(Model::driverSetting)
            .toList();

    private static final Block POSTGRESQL = block(
                    required("host", HOST),
                    optional("port", new Shape.Whole(1, 65_535)),
                    required("database", TEXT),
                    optional("schema", TEXT).about("Holds the catalog's tables, and is created if absent."))
            .and(DRIVER_SETTINGS);

    private static final Block METASTORE = block(
                    required("type", oneOf(JDBC, "sqlite")),
                    required("postgresql", POSTGRESQL).when("type", JDBC),
                    optional("secret", SECRET_ID).when("type", JDBC).about("A secret with username and password."),
                    optional("sqlite", ON_DISK).when("type", "sqlite"),
                    optional("catalogName", TEXT).about("Chooses one of several catalogs in the database."),
                    optional("hadoopConf", PROPERTIES).about("Hadoop's settings, which are mapped to the storage's."))
            .and(DEPLOYMENT.fields());

    private static final Block LAKEHOUSE = block(
            optional("compute", TEXT).about(KUBERNETES),
            optional("logLevel", oneOf("TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR"))
                    .about(KUBERNETES),
            optional("runAsUser", TEXT).about("The name that is recorded on what this lakehouse writes."),
            required(
                    "iceberg",
                    block(
                            required("metastore", METASTORE),
                            required("storage", storage("type").and(List.of(optional("secret", SECRET_ID)))),
                            optional("sherpa", SHERPA).about("The workers of the job queue."),
                            optional("maintenance", MAINTENANCE).about("Automatic maintenance of every table."),
                            optional("sparkCluster", SPARK_CLUSTER).about("The sizes for SparkCompute.launch."))));

    private static final Block DEPOT = block(
            required("type", oneOf("lakehouse")),
            optional("description", REMARK),
            optional("external", FLAG).about(UNUSED),
            required(
                    "spec",
                    storage("storageType")
                            .and(List.of(
                                    optional("catalogType", oneOf("REST")),
                                    required("metastoreUrl", ADDRESS)
                                            .about("With no scheme: https, or http on loopback."),
                                    optional(
                                            "metastoreRelativePath",
                                            matching("[^\\s?#]*", "a path without spaces, ? or #")),
                                    optional("catalogProperties", PROPERTIES)
                                            .about("Those of Iceberg's REST client.")))),
            optional(
                    "secrets",
                    new Shape.ListOf(block(
                            required("id", SECRET_ID),
                            optional("purpose", oneOf("rw", "r")).about("With only r, the lakehouse is read-only.")))));

    private static final Block SECRET = block(
            optional("type", oneOf("key-value")),
            optional("data", PROPERTIES),
            optional("files", new Shape.Dictionary(TEXT)).about("Values that are read from files."));

    static final Block DOCUMENT = block(
            required("name", TEXT),
            required("version", oneOf("v1alpha", "v1beta", "v1", "v2alpha")),
            required("type", oneOf("lakehouse", "depot", "secret")),
            optional("description", REMARK),
            optional("tags", new Shape.ListOf(REMARK)),
            optional("owner", REMARK),
            optional("layer", REMARK),
            required("spec", LAKEHOUSE).when("type", "lakehouse"),
            required("depot", DEPOT).when("type", "depot"),
            required("secret", SECRET).when("type", "secret"));

    static final Block DATABASE_LOGIN = block(required("username", TEXT), optional("password", ANY_TEXT));
    static final Block CATALOG_LOGIN =
            block(optional("token", TEXT), optional("client_id", TEXT), optional("client_secret", TEXT));

    private Model() {}

    private static Block storage(String typeKey) {
        return block(
                required(typeKey, new Shape.Choice(List.of("s3", "abfss", "gcs", "local", "hadoop"), true)),
                required("s3", S3).when(typeKey, "s3"),
                required("abfss", ABFSS).when(typeKey, "abfss"),
                required("gcs", GCS).when(typeKey, "gcs"),
                optional("local", ON_DISK).when(typeKey, "local"),
                optional("location", TEXT).about("The warehouse, for a type that has no block of its own."),
                optional("properties", PROPERTIES).about("Those of the store's Iceberg FileIO."));
    }

    private static Field driverSetting(PGProperty setting) {
        String[] choices = setting.getChoices();
        return optional(setting.getName(), choices == null ? ANY_TEXT : oneOf(choices));
    }
}
