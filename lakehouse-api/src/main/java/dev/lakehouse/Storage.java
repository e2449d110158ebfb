package dev.lakehouse;

import java.nio.file.Path;

/** Where a lakehouse keeps the files of its tables. */
public sealed interface Storage {
    /** A folder on this machine. Files and their folders are forced to disk before a commit names them. */
    static Storage local(Path folder) {
        return new Local(folder.toAbsolutePath().normalize());
    }

    /** See {@link Storage#local}. */
    record Local(Path folder) implements Storage {}
}
