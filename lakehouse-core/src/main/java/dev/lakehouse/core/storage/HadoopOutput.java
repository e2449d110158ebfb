package dev.lakehouse.core.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finishes the local files that a cluster has written through Hadoop, which forces none to disk, and leaves a checksum file beside each. */
public final class HadoopOutput {
    private HadoopOutput() {}

    /** Makes the local ones among some files durable, with the folders that lead to them from {@code root}. */
    public static void takeOver(Collection<String> locations, String root) {
        Set<Path> folders = new HashSet<>();
        try {
            for (Path file : local(locations).toList()) {
                Durability.forceAndClose(FileChannel.open(file));
                Files.deleteIfExists(checksumOf(file));
                Path folder = file.getParent();
                while (folder != null
                        && folders.add(folder)
                        && LocalPaths.locationOf(folder).startsWith(LocalPaths.canonical(root))) {
                    folder = folder.getParent();
                }
            }
            for (Path folder : folders) {
                Folders.force(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<String> checksumsOf(Collection<String> locations) {
        return local(locations)
                .map(HadoopOutput::checksumOf)
                .map(LocalPaths::locationOf)
                .toList();
    }

    private static Stream<Path> local(Collection<String> locations) {
        return locations.stream().filter(LocalPaths::isLocal).map(LocalPaths::pathOf);
    }

    private static Path checksumOf(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".crc");
    }
}
