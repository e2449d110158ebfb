package dev.lakehouse.core.storage;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.core.flow.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** Files on this machine. A file and its folder entry are on disk by the time that its stream is closed. */
public final class LocalFileIO implements FileIO {
    private static final Pattern FILE_SCHEME = Pattern.compile("file:(//(localhost)?(?=/))?");
    private static final Pattern OTHER_SCHEME = Pattern.compile("[a-zA-Z][\\w+.-]+:/");

    private final boolean readOnly;

    /** Null, also once serialized, where files are forced as they are closed. */
    private final transient @Nullable Durability durability;

    public LocalFileIO(boolean readOnly) {
        this(readOnly, null);
    }

    private LocalFileIO(boolean readOnly, @Nullable Durability durability) {
        this.readOnly = readOnly;
        this.durability = durability;
    }

    LocalFileIO with(Durability deferred) {
        return new LocalFileIO(readOnly, deferred);
    }

    /** Returns one spelling for all those of a location. */
    public static String canonical(String location) {
        return FILE_SCHEME.matcher(location).lookingAt()
                        || !OTHER_SCHEME.matcher(location).lookingAt()
                ? locationOf(pathOf(location).normalize())
                : LocationUtil.stripTrailingSlash(location);
    }

    /** Tells whether two locations are one place, also through links. */
    public static boolean isSamePlace(String one, String other) {
        try {
            return canonical(one).equals(canonical(other))
                    || realPath(pathOf(one)).equals(realPath(pathOf(other)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Follows the links in as much of a path as exists. */
    private static Path realPath(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path)
                ? path.toRealPath()
                : realPath(parent).resolve(path.getFileName());
    }

    /** Locations are never URL-encoded, because Iceberg's readers never decode them. */
    public static String locationOf(Path path) {
        String text = path.toAbsolutePath().toString().replace(java.io.File.separatorChar, '/');
        return (text.startsWith("/") ? "file://" : "file:") + text;
    }

    /** Makes a relative path independent of the working folder. */
    public static String absolute(String location) {
        Path path = pathOf(location);
        return path.isAbsolute() ? location : locationOf(path);
    }

    /** {@code file:/w}, {@code file:///w} and {@code /w} are one place. */
    public static Path pathOf(String location) {
        Matcher file = FILE_SCHEME.matcher(location);
        if (file.lookingAt()) {
            return Path.of(location.substring(file.end()));
        } else if (OTHER_SCHEME.matcher(location).lookingAt()) {
            throw new UnsupportedFeatureException(
                    "The location " + location + " is not on this machine, and the lakehouse has local storage.");
        }
        return Path.of(location);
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
        checkWritable();
        return new Output(location, durability != null ? durability : Durability.AT_CLOSE);
    }

    @Override
    public void deleteFile(String location) {
        checkWritable();
        try {
            Files.deleteIfExists(pathOf(location));
        } catch (IOException e) {
            throw new UncheckedIOException("Could not delete " + location, e);
        }
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    private void checkWritable() {
        if (readOnly) {
            throw Failures.readOnly();
        }
    }

    private static final class Input implements InputFile {
        private final String location;
        private final Path path;
        private volatile long length;

        Input(String location, long length) {
            this.location = location;
            this.path = pathOf(location);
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
            return Files.exists(path);
        }

        private RuntimeException failure(IOException e) {
            return e instanceof NoSuchFileException
                    ? new NotFoundException(
                            e, "Failed to open input stream for file: %s, which does not exist", location)
                    : new UncheckedIOException("Could not open " + location, e);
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
            Path path = pathOf(location).toAbsolutePath();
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
                throw new UncheckedIOException("Could not create " + location, e);
            }
        }
    }
}
