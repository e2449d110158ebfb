package dev.lakehouse.core.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes folders, and the entries in them, durable. */
public final class Folders {
    /** Windows cannot open a folder as a file, and journals its entries anyway. */
    private static final boolean CAN_FORCE = java.io.File.separatorChar == '/';

    private Folders() {}

    /** Creates an absolute folder and its missing parents. */
    public static void create(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            create(parent);
            Files.createDirectories(folder);
            force(parent);
        }
    }

    static void force(Path folder) throws IOException {
        if (CAN_FORCE) {
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }
    }
}
