package dev.lakehouse.core.sql;

import dev.lakehouse.Rows;
import dev.lakehouse.TableInspection;
import dev.lakehouse.core.filter.TextValues;
import dev.lakehouse.core.read.Version;
import dev.lakehouse.core.sql.syntax.Tokens;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What may follow a table's name, as in Spark: a version, such as {@code branch_audit}, or a metadata table. */
public final class Suffixes {
    private static final Pattern VERSION =
            Pattern.compile("(snapshot_id|at_timestamp)_(-?\\d+)|(?:branch|tag)_(.+)", Pattern.DOTALL);

    private static final Set<String> METADATA_TABLES =
            Set.of("snapshots", "history", "refs", "metadata_log_entries", "files", "manifests", "partitions");

    private Suffixes() {}

    /** Takes a snapshot id, or the name of a branch or tag. */
    public static String ofVersion(Object version) {
        return (version.toString().matches("-?\\d+") ? "snapshot_id_" : "branch_") + version;
    }

    public static String ofTime(Object time) {
        return "at_timestamp_" + TextValues.instant(time).toEpochMilli();
    }

    public static boolean isSuffix(String part) {
        return VERSION.matcher(part).matches() || METADATA_TABLES.contains(part.toLowerCase(Locale.ROOT));
    }

    /** As in Spark, a ref whose name is a number comes before a snapshot with that id. */
    public static Optional<Version> version(String suffix, Set<String> refs) {
        Matcher version = VERSION.matcher(suffix);
        if (!version.matches()) {
            return Optional.empty();
        } else if (version.group(3) != null) {
            return Optional.of(new Version.AtRef(version.group(3)));
        } else if (version.group(1).equals("snapshot_id") && refs.contains(version.group(2))) {
            return Optional.of(new Version.AtRef(version.group(2)));
        }
        long number = Tokens.of(version.group(2)).number();
        return Optional.of(
                version.group(1).equals("snapshot_id")
                        ? new Version.AtSnapshot(number)
                        : new Version.AsOf(Instant.ofEpochMilli(number)));
    }

    /** {@code snapshot} is null for the current one. */
    public static Rows metadata(String suffix, TableInspection table, @Nullable Long snapshot) {
        return switch (suffix.toLowerCase(Locale.ROOT)) {
            case "files" -> snapshot == null ? table.files() : table.files(snapshot);
            case "manifests" -> snapshot == null ? table.manifests() : table.manifests(snapshot);
            case "partitions" -> snapshot == null ? table.partitions() : table.partitions(snapshot);
            case "snapshots" -> table.snapshots();
            case "history" -> table.history();
            case "refs" -> table.refs();
            default -> table.metadataLog();
        };
    }
}
