package dev.lakehouse.core.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Sees to it that new files, and their entries in their folders, reach the disk. */
interface Durability {
    /** Forces both as the file is closed. */
    Durability AT_CLOSE = (file, folder) -> {
        forceAndClose(file);
        Folders.force(folder);
    };

    static void forceAndClose(FileChannel file) throws IOException {
        try (file) {
            file.force(false);
        }
    }

    /** Hears of a new entry in a folder. */
    default void created(Path folder) {}

    /** Takes over a file that is fully written, and closes it. */
    void written(FileChannel file, Path folder) throws IOException;
}
