package dev.lakehouse.core.storage;

import dev.lakehouse.spi.Credentials;
import dev.lakehouse.spi.Store;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Passes every call on to another store, for a subclass to change some. */
public abstract class ForwardingStore implements Store {
    private final Store store;

    protected ForwardingStore(Store store) {
        this.store = store;
    }

    /** Returns the store that does the work of one that may only forward. */
    public static Store beneath(Store store) {
        return store instanceof ForwardingStore forwarding ? beneath(forwarding.store) : store;
    }

    @Override
    public InputFile newInputFile(String location) {
        return store.newInputFile(location);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return store.newInputFile(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return store.newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
        store.deleteFile(location);
    }

    @Override
    public Stream<FileInfo> list(String folder) {
        return store.list(folder);
    }

    @Override
    public String canonical(String location) {
        return store.canonical(location);
    }

    @Override
    public boolean isRemote() {
        return store.isRemote();
    }

    @Override
    public Optional<Credentials> vend(String folder, Credentials.Access access) {
        return store.vend(folder, access);
    }

    @Override
    public Map<String, String> clusterProperties() {
        return store.clusterProperties();
    }
}
