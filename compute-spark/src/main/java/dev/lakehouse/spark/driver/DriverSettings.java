package dev.lakehouse.spark.driver;

import dev.lakehouse.ClusterSize;
import dev.lakehouse.InvalidInputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the settings that a driver starts with. */
public final class DriverSettings {
    static final String CLASS_PATH = "spark.driver.extraClassPath";
    static final String JARS = "spark.jars";
    static final String PORT = "spark.connect.grpc.binding.port";

    private static final String MASTER = "spark.master";
    private static final String INSTANCES = "spark.executor.instances";
    private static final String MAX_CORES = "spark.cores.max";
    private static final Map<String, String> FIXED = Map.of(
            "spark.submit.deployMode", "client",
            "spark.api.mode", "classic",
            "spark.sql.catalogImplementation", "in-memory",
            "spark.connect.grpc.binding.address", Hosts.LOOPBACK,
            "spark.connect.grpc.port.maxRetries", "0");
    /** Each of these would take the place of the master, port or token that the driver is given. */
    private static final Set<String> OVERRIDING = Set.of("spark.remote", PORT, "spark.connect.authenticate.token");

    private static final Map<String, String> ON_LOOPBACK =
            Map.of("spark.driver.host", Hosts.LOOPBACK, "spark.driver.bindAddress", Hosts.LOOPBACK);

    private DriverSettings() {}

    /** Refuses a setting that would be ignored, or that Spark would show to other users of a machine. */
    public static void check(String key, String value) {
        if (!key.startsWith("spark.")) {
            throw new InvalidInputException("Spark ignores the setting " + key
                    + ", since it does not start with 'spark.'. Hadoop's settings start with 'spark.hadoop.'.");
        } else if (key.equals(MASTER)) {
            throw new InvalidInputException("Set " + key + " with master(...).");
        } else if (OVERRIDING.contains(key) || !FIXED.getOrDefault(key, value).equals(value)) {
            throw new InvalidInputException(
                    "The setting " + key + " cannot be changed: a launched driver runs on this"
                            + " machine and serves only this lakehouse. Start Spark yourself and use SparkCompute.connect(...).");
        } else if (JvmOptions.wouldExpose(key, value)) {
            throw new InvalidInputException("The setting " + key + " seems to hold a secret, and Spark would put it on"
                    + " the command lines of other machines. Keep it in a file there, such as a JVM's @argument file.");
        }
    }

    /** Lays the user's settings over the installation's. The port is not among them. */
    static Map<String, String> of(Launch launch, Map<String, String> defaults) throws IOException {
        Master master = launch.master();
        Map<String, String> settings = new TreeMap<>();
        settings.put("spark.app.name", "Lakehouse");
        settings.put("spark.ui.showConsoleProgress", "false");
        if (launch.logFile() == null) {
            // Nobody reads this log but for errors, and nothing trims it.
            settings.put("spark.log.level", "WARN");
        }
        if (master.isOnLoopback()) {
            settings.putAll(ON_LOOPBACK);
        }
        Map<String, String> chosen = sizes(launch.manifestSize());
        chosen.putAll(launch.config());
        chosen.putAll(sizes(launch.size()));
        settings.putAll(defaults);
        settings.putAll(chosen);
        boolean limitIsGiven = (chosen.containsKey(INSTANCES) ? chosen : settings).containsKey(MAX_CORES);
        if (master.isStandalone() && settings.containsKey(INSTANCES) && !limitIsGiven) {
            // A standalone master ignores the number of instances, and gives out every core that it has.
            settings.putIfAbsent("spark.executor.cores", "1");
            settings.put(
                    MAX_CORES, String.valueOf(count(settings, INSTANCES) * count(settings, "spark.executor.cores")));
        }

        settings.keySet().removeAll(OVERRIDING);
        settings.putAll(FIXED);
        settings.put(MASTER, master.url());
        add(settings, "spark.sql.extensions", ",", Stream.of(Jars.EXTENSIONS));
        List<Path> jars = Jars.expand(launch.jars());
        add(settings, CLASS_PATH, File.pathSeparator, jars.stream().map(Path::toString));
        if (master.isLocal()) {
            settings.putAll(ON_LOOPBACK);
        } else {
            add(settings, JARS, ",", jars.stream().map(jar -> jar.toUri().toString()));
        }
        return settings;
    }

    private static Map<String, String> sizes(ClusterSize size) {
        Map<String, String> settings = new HashMap<>();
        Map.of("driver", size.driver(), "executor", size.executor()).forEach((role, jvm) -> {
            put(settings, "spark." + role + ".cores", jvm.cores());
            put(settings, "spark." + role + ".memory", jvm.memory());
            put(settings, "spark.kubernetes." + role + ".request.cores", jvm.coreRequest());
            put(settings, "spark.kubernetes." + role + ".limit.cores", jvm.coreLimit());
        });
        put(settings, INSTANCES, size.instances());
        return settings;
    }

    private static void put(Map<String, String> settings, String key, @Nullable Object value) {
        if (value != null) {
            settings.put(key, value.toString());
        }
    }

    private static long count(Map<String, String> settings, String key) {
        String text = settings.getOrDefault(key, "").strip();
        if (!text.matches("[1-9]\\d{0,8}")) {
            throw new InvalidInputException("The setting " + key + " has to be a positive whole number.");
        }
        return Long.parseLong(text);
    }

    private static void add(Map<String, String> settings, String key, String separator, Stream<String> items) {
        String all = Stream.concat(
                        items, Stream.of(settings.getOrDefault(key, "").split(separator, -1)))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .distinct()
                .collect(Collectors.joining(separator));
        if (!all.isEmpty()) {
            settings.put(key, all);
        }
    }
}
