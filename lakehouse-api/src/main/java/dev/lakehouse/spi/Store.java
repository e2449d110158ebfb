package dev.lakehouse.spi;

import dev.lakehouse.StorageException;
import dev.lakehouse.UnsupportedFeatureException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.RangeReadable;

/**
 * An Iceberg {@link FileIO} with the promises that a lakehouse relies on. {@code StoreContract} in {@code
 * lakehouse-testing} tests them. For a service of buckets and objects, write an {@link ObjectClient} instead.
 *
 * <ul>
 *   <li>It is thread-safe.
 *   <li>A location is plain text. It is never URL-decoded, and {@code ?}, {@code #} and {@code %} are parts of a name.
 *   <li>A failure is thrown, best as a {@link StorageException} that says what to do. It is never turned into "no such
 *       file", an empty listing or an early end of a file. Passing faults are retried inside the store.
 *   <li>No message, log or {@code toString()} shows a secret.
 * </ul>
 */
public interface Store extends FileIO {
    /**
     * What a lakehouse lends to its store.
     *
     * @param requests runs tasks that wait on the network, and on no other task
     * @param bufferBytes how much heap all uploads together should take
     */
    record Context(Executor requests, long bufferBytes) {}

    /** A stream of {@link #newOutputFile} that can be given up. One that cannot is closed, and its file deleted. */
    interface Abortable {
        /** Ends the write without making the file, and frees what the service holds for it. */
        void abort() throws IOException;

        /** Aborts a stream if it can be, and otherwise closes it. */
        static void abandon(OutputStream stream) throws IOException {
            if (stream instanceof Abortable upload) {
                upload.abort();
            } else {
                stream.close();
            }
        }
    }

    /**
     * Names a file, without a request. Asking for the length or the bytes of an absent file throws {@link
     * NotFoundException}. If its streams are {@link RangeReadable}, each range is read with one call of {@code readFully},
     * and otherwise by seeking.
     */
    @Override
    InputFile newInputFile(String location);

    /**
     * Names a file to write. Its stream takes any number of bytes in bounded memory, and makes missing folders. Once
     * {@code close()} has returned, the file is whole, durable, and seen by every read and listing. {@code create()} throws
     * {@link AlreadyExistsException} if the file is there.
     */
    @Override
    OutputFile newOutputFile(String location);

    /** Returns once the file is gone, also if it never existed, and throws if it may still be there. */
    @Override
    void deleteFile(String location);

    /**
     * Lists the files below a folder, to any depth and in any order, fetching a page at a time. Each has its full location,
     * its length, and the time at which it was last written. {@code db/t} does not take in {@code db/t2}, folders and their
     * markers are left out, and an absent folder is empty. The caller closes the stream.
     */
    Stream<FileInfo> list(String folder);

    /**
     * Returns the same text for all spellings of one place, with no slash at the end, and different texts for different
     * places. It sends no request, and leaves a location of another kind of store as it is.
     */
    String canonical(String location);

    /** Tells whether a request takes so long that it pays to merge ranges, and to send many requests at once. */
    default boolean isRemote() {
        return true;
    }

    /** Asks the service for credentials that reach only the files below a folder. It is empty if this kind of store has none. */
    default Optional<Credentials> vend(String folder, Credentials.Access access) {
        return Optional.empty();
    }

    /**
     * Returns the properties with which Iceberg's own {@code FileIO} reaches this storage from the machines of a cluster, secrets included. It is asked
     * again for each piece of work, and may send a request for a fresh token. Hadoop's settings have the prefix {@code hadoop.}.
     *
     * @throws UnsupportedFeatureException if that {@code FileIO} cannot have this store's identity or encryption
     */
    default Map<String, String> clusterProperties() {
        return Map.of();
    }

    /** Returns nothing, because the properties of a store hold its secrets. */
    @Override
    default Map<String, String> properties() {
        return Map.of();
    }
}
