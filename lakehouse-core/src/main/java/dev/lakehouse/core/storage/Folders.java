package dev.lakehouse.core.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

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

    /** Makes the local ones among files that another program has written durable, with the folders that lead to them from {@code root}. */
    public static void forceFiles(Collection<String> locations, String root) {
        Set<Path> folders = new HashSet<>();
        try {
            for (String location :
                    locations.stream().filter(LocalPaths::isLocal).toList()) {
                Path file = LocalPaths.pathOf(location);
                Durability.forceAndClose(FileChannel.open(file, StandardOpenOption.WRITE));
                Path folder = file.getParent();
                while (folder != null
                        && folders.add(folder)
                        && LocalPaths.locationOf(folder).startsWith(LocalPaths.canonical(root) + "/")) {
                    folder = folder.getParent();
                }
            }
            for (Path folder : folders) {
                force(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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
