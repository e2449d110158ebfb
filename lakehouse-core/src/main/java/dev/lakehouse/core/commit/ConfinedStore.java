package dev.lakehouse.core.commit;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.storage.ForwardingStore;
import dev.lakehouse.core.storage.LocalPaths;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.io.InputFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's files on behalf of principals. They can write any path into a manifest, and would otherwise have it read with this process's
 * credentials. Paths are judged by where their links and dots lead.
 */
final class ConfinedStore extends ForwardingStore {
    private final TableVersion table;
    private final Directory directory;
    private final List<String> own;
    private final List<String> metastoreFiles;
    private final boolean beyondWarehouse;
    private @Nullable List<String> foreign;

    ConfinedStore(TableVersion table, Directory directory, List<String> named, boolean beyondWarehouse) {
        super(table.io());
        this.table = table;
        this.directory = directory;
        this.own = Stream.concat(
                        named.stream(),
                        TableFolders.of(
                                table.metadata().location(), table.metadata().properties()))
                .map(this::real)
                .toList();
        this.metastoreFiles = directory.ownFiles().stream().map(this::real).toList();
        this.beyondWarehouse = beyondWarehouse;
    }

    @Override
    public InputFile newInputFile(String location) {
        return super.newInputFile(checked(location));
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return super.newInputFile(checked(location), length);
    }

    private String checked(String location) {
        String file = real(location);
        if (metastoreFiles.contains(file) || file.contains("/../")) {
            throw refusal(location, "outside the warehouse");
        } else if (isIn(own, file)) {
            return location;
        } else if (!beyondWarehouse && !isIn(List.of(real(directory.warehouse())), file)) {
            throw refusal(location, "outside the warehouse");
        } else if (isIn(foreignFolders(), file)) {
            throw refusal(location, "in the folder of another table");
        }
        return location;
    }

    private synchronized List<String> foreignFolders() {
        if (foreign == null) {
            foreign = directory.metadataOfOthers(table.name()).stream()
                    .map(file -> real(file.replaceFirst("(/metadata)?/[^/]*$", "")))
                    .toList();
        }
        return foreign;
    }

    private static boolean isIn(List<String> places, String file) {
        return places.stream().anyMatch(place -> file.equals(place) || file.startsWith(place + "/"));
    }

    private String real(String location) {
        return canonical(LocalPaths.resolved(location));
    }

    private static InvalidInputException refusal(String location, String where) {
        return new InvalidInputException(
                "The file " + location + " lies " + where
                        + ", and so is not read on behalf of principals. The application itself can scan the table, and run() its maintenance.");
    }
}
