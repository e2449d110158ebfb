package dev.lakehouse.core.storage;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.spi.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Files on this machine. A file and its folder entry are on disk by the time that its stream is closed. */
public final class LocalStore implements Store {
    /** Null, also once serialized, where files are forced as they are closed. */
    private final transient @Nullable Durability durability;

    public LocalStore() {
        this(null);
    }

    LocalStore(@Nullable Durability durability) {
        this.durability = durability;
    }

    @Override
    public InputFile newInputFile(String location) {
        return new Input(location, -1);
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return new Input(location, length);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new Output(location, durability != null ? durability : Durability.AT_CLOSE);
    }

    @Override
    public void deleteFile(String location) {
        try {
            Files.deleteIfExists(LocalPaths.pathOf(location));
        } catch (IOException e) {
            throw failure("delete", location, e);
        }
    }

    @Override
    public Stream<FileInfo> list(String folder) {
        Path root = LocalPaths.pathOf(folder).toAbsolutePath();
        return children(root).flatMap(LocalStore::filesAt);
    }

    /** Files come and go while they are listed, so each folder is read on its own. Links to folders are not followed. */
    private static Stream<FileInfo> filesAt(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (file.isDirectory()) {
                return children(path).flatMap(LocalStore::filesAt);
            }
            file = file.isSymbolicLink() ? Files.readAttributes(path, BasicFileAttributes.class) : file;
            return file.isRegularFile()
                    ? Stream.of(new FileInfo(
                            LocalPaths.locationOf(path),
                            file.size(),
                            file.lastModifiedTime().toMillis()))
                    : Stream.empty();
        } catch (NoSuchFileException gone) {
            return Stream.empty();
        } catch (IOException e) {
            throw failure("list", path, e);
        }
    }

    @SuppressWarnings("StreamResourceLeak") // flatMap, or the caller, closes it.
    private static Stream<Path> children(Path folder) {
        try {
            return Files.list(folder);
        } catch (NoSuchFileException | NotDirectoryException absent) {
            return Stream.empty();
        } catch (IOException e) {
            throw failure("list", folder, e);
        }
    }

    @Override
    public String canonical(String location) {
        return LocalPaths.canonical(location);
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    private static UncheckedIOException failure(String verb, Object place, IOException e) {
        String reason = e instanceof AccessDeniedException
                ? "this account has no permission to " + verb + " there."
                : e.toString();
        return new UncheckedIOException("Could not " + verb + " " + place + ": " + reason, e);
    }

    private static final class Input implements InputFile {
        private final String location;
        private final Path path;
        private volatile long length;

        Input(String location, long length) {
            this.location = location;
            this.path = LocalPaths.pathOf(location);
            this.length = length;
        }

        @Override
        public long getLength() {
            try {
                long known = length;
                if (known < 0) {
                    known = Files.size(path);
                    length = known;
                }
                return known;
            } catch (IOException e) {
                throw failure(e);
            }
        }

        @Override
        public SeekableInputStream newStream() {
            try {
                return new ChannelInput(FileChannel.open(path));
            } catch (IOException e) {
                throw failure(e);
            }
        }

        @Override
        public String location() {
            return location;
        }

        @Override
        public boolean exists() {
            try {
                Files.size(path);
                return true;
            } catch (NoSuchFileException absent) {
                return false;
            } catch (IOException e) {
                throw failure(e);
            }
        }

        private RuntimeException failure(IOException e) {
            return e instanceof NoSuchFileException
                    ? new NotFoundException(
                            e, "Failed to open input stream for file: %s, which does not exist", location)
                    : LocalStore.failure("read", location, e);
        }
    }

    private record Output(String location, Durability durability) implements OutputFile {
        @Override
        public PositionOutputStream create() {
            return open(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return open(StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE);
        }

        @Override
        public InputFile toInputFile() {
            return new Input(location, -1);
        }

        private PositionOutputStream open(StandardOpenOption... options) {
            Path path = LocalPaths.pathOf(location).toAbsolutePath();
            Path folder = requireNonNull(path.getParent());
            try {
                Folders.create(folder);
                FileChannel channel = FileChannel.open(path, options);
                durability.created(folder);
                return new DurableOutput(channel, folder, durability);
            } catch (IOException e) {
                if (e instanceof FileAlreadyExistsException && Files.exists(path)) {
                    throw new org.apache.iceberg.exceptions.AlreadyExistsException(
                            e, "The file %s exists already", location);
                }
                throw failure("write", location, e);
            }
        }
    }
}
