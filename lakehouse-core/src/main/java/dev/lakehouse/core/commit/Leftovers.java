package dev.lakehouse.core.commit;

import java.util.Collection;
import org.apache.iceberg.io.FileIO;
import org.slf4j.LoggerFactory;

/** Deletes files that no table refers to. A failure here only wastes space, so it must not hide a call's real outcome. */
public final class Leftovers {
    private Leftovers() {}

    public static void delete(FileIO io, Collection<String> locations) {
        for (String location : locations) {
            try {
                io.deleteFile(location);
            } catch (RuntimeException e) {
                LoggerFactory.getLogger(Leftovers.class).warn("Could not delete the unused file {}", location, e);
            }
        }
    }
}
