package dev.lakehouse.core.load;

import dev.lakehouse.core.storage.LocalFileIO;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.io.InputFile;

/**
 * A file to load.
 *
 * @param folderValues what the {@code column=value} folders above it say, below the folder that the user named
 */
record SourceFile(Path path, Map<String, String> folderValues) {
    InputFile input() {
        return new LocalFileIO(true).newInputFile(path.toAbsolutePath().toString());
    }
}
