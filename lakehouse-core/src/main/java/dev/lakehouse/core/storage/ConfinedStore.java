package dev.lakehouse.core.storage;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.spi.Store;
import java.util.List;
import org.apache.iceberg.io.InputFile;

/** Reads only the files that lie in some folders, wherever links and dots lead. */
public final class ConfinedStore extends ForwardingStore {
    private final List<String> places;
    private final List<String> barred;

    /**
     * Confines a store.
     *
     * @param places the folders, or single files, that may be read
     * @param barred the files among those that may not
     */
    public ConfinedStore(Store store, List<String> places, List<String> barred) {
        super(store);
        this.places = places.stream().map(this::real).toList();
        this.barred = barred.stream().map(this::real).toList();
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
        if (barred.contains(file)
                || file.contains("/../")
                || places.stream().noneMatch(place -> file.equals(place) || file.startsWith(place + "/"))) {
            throw new InvalidInputException(
                    "The file " + location
                            + " lies outside the warehouse, where nothing is read on behalf of principals. The application itself can scan the table, and run() its maintenance.");
        }
        return location;
    }

    private String real(String location) {
        return canonical(LocalPaths.resolved(location));
    }
}
