package dev.lakehouse.core.maintenance.cleanup;

import dev.lakehouse.core.maintenance.Subject;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.TableMetadata;

/**
 * A cluster that reads manifests and deletes files for a cleanup. It knows nothing of {@link Territory}, and so is asked to delete only where it cannot
 * go wrong. What it leaves is deleted here.
 */
public interface Sweeper {
    /** Engines compare locations as text, and their stores cut or decode some characters. */
    Pattern PLAIN_STEPS = Pattern.compile("(?:/[\\w=@-][\\w.=@-]*+)++");

    static boolean isPlain(String location, Subject subject) {
        String folder = subject.io().canonical(subject.metadata().location());
        String file = subject.io().canonical(location);
        String steps = file.startsWith(folder) ? file.substring(folder.length()) : "";
        return location.endsWith(steps)
                && PLAIN_STEPS.matcher(steps).matches()
                && location.chars().noneMatch(c -> "?#%".indexOf(c) >= 0);
    }

    /** Gives the location and the length of every live file in some of the subject's manifests, or returns false and gives none. */
    boolean read(Subject subject, List<ManifestFile> manifests, BiConsumer<String, Long> files);

    /**
     * Expires snapshots, and deletes the files that only they had.
     *
     * @param allowed judges the commit by the table before it and after it
     * @return false if that has refused it, and so nothing has changed
     */
    boolean expire(Subject subject, List<Long> ids, BiPredicate<TableMetadata, TableMetadata> allowed);

    /** Deletes those of some files that the table does not refer to. */
    void removeOrphans(Subject subject, List<String> locations);
}
