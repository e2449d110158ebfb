package dev.lakehouse.core.commit;

import dev.lakehouse.InvalidInputException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/** Storage as Iceberg's own operations get it. It deletes what was written through it, and other files only with leave. */
final class GuardedFileIO implements FileIO {
    private final FileIO storage;
    private final transient @Nullable Predicate<String> mayDelete;
    private final Set<String> written = ConcurrentHashMap.newKeySet();

    GuardedFileIO(FileIO storage, Predicate<String> mayDelete) {
        this.storage = storage;
        this.mayDelete = mayDelete;
    }

    @Override
    public InputFile newInputFile(String location) {
        return storage.newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return storage.newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        written.add(location);
        return storage.newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
        if (!written.remove(location) && (mayDelete == null || !mayDelete.test(location))) {
            throw new InvalidInputException(
                    "The file " + location
                            + " is not this lakehouse's to delete. If its table was registered, call takeOwnership() once no other catalog writes it.");
        }
        storage.deleteFile(location);
    }

    @Override
    public Map<String, String> properties() {
        return storage.properties();
    }
}
