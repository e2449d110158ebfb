package dev.lakehouse.core.storage;

import dev.lakehouse.StorageException;
import dev.lakehouse.spi.Secrets;
import dev.lakehouse.spi.Store;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.util.LocationUtil;

/**
 * Files in Hadoop's file systems. Unlike Iceberg's {@code HadoopFileIO}, it syncs what it writes, reports a delete that
 * failed, and keeps out of Hadoop's cache, which would hand it a client with somebody else's credentials.
 */
final class HadoopStore implements Store {
    private static final List<String> DEFAULTS = List.of(
            "core-default.xml", "hdfs-default.xml", "hdfs-rbf-default.xml", "mapred-default.xml", "yarn-default.xml");

    private final Path warehouse;
    private final Map<String, String> settings;
    private final Configuration configuration = new Configuration();
    private final Secrets secrets;
    private final Map<URI, FileSystem> systems = new ConcurrentHashMap<>();

    HadoopStore(String warehouse, Map<String, String> settings) {
        this.warehouse = new Path(warehouse);
        this.settings = settings;
        this.secrets = new Secrets(Secrets.among(settings));
        settings.forEach(configuration::set);
    }

    @Override
    public InputFile newInputFile(String location) {
        return HadoopInputFile.fromPath(path(location), system(location));
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return length > 0 ? HadoopInputFile.fromPath(path(location), length, system(location)) : newInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new Output(location);
    }

    @Override
    public void deleteFile(String location) {
        FileSystem system = system(location);
        try {
            if (!system.delete(path(location), false) && system.exists(path(location))) {
                throw new IOException("the file system refused");
            }
        } catch (IOException e) {
            throw failure("delete", location, e);
        }
    }

    @Override
    public Stream<FileInfo> list(String folder) {
        String prefix = LocationUtil.stripTrailingSlash(folder) + "/";
        return children(folder).stream()
                // Listing a file gives the file itself.
                .filter(child -> child.getPath().depth() > path(folder).depth())
                .flatMap(child -> child.isDirectory()
                        ? list(prefix + child.getPath().getName())
                        : Stream.of(new FileInfo(
                                prefix + child.getPath().getName(), child.getLen(), child.getModificationTime())));
    }

    private List<FileStatus> children(String folder) {
        try {
            return List.of(system(folder).listStatus(path(folder)));
        } catch (FileNotFoundException absent) {
            return List.of();
        } catch (IOException e) {
            throw failure("list", folder, e);
        }
    }

    @Override
    public String canonical(String location) {
        String qualified = path(location).toString();
        return LocalPaths.isLocal(qualified)
                ? LocalPaths.canonical(qualified)
                : LocationUtil.stripTrailingSlash(qualified.replaceFirst("^s3[an]:", "s3:"));
    }

    @Override
    public Map<String, String> clusterProperties() {
        Configuration defaults = new Configuration(false);
        DEFAULTS.forEach(defaults::addResource);
        Map<String, String> cluster = new HashMap<>();
        settings.forEach((key, value) -> {
            if (!value.equals(defaults.getRaw(key))) {
                cluster.put("hadoop." + key, value);
            }
        });
        String scheme = warehouse.toUri().getScheme();
        if (!cluster.isEmpty() && !scheme.equals("hdfs")) {
            // A cached client keeps the keys that it was made with. HDFS goes by the user, whom the cache tells apart.
            String uncached = "fs." + scheme + ".impl.disable.cache";
            cluster.put("hadoop." + uncached, settings.getOrDefault(uncached, "true"));
        }
        // Iceberg would otherwise choose by the scheme, and read s3a:// without any of these settings.
        cluster.put(CatalogProperties.FILE_IO_IMPL, HadoopFileIO.class.getName());
        return Map.copyOf(cluster);
    }

    private Path path(String location) {
        return new Path(location).makeQualified(warehouse.toUri(), warehouse);
    }

    private FileSystem system(String location) {
        return systems.computeIfAbsent(path(location).toUri().resolve("/"), root -> {
            try {
                FileSystem system = FileSystem.newInstance(root, configuration);
                if (system instanceof LocalFileSystem checksummed) {
                    // That one cannot sync, and keeps a checksum file beside every file.
                    checksummed.close();
                    return checksummed.getRaw();
                }
                return system;
            } catch (IOException e) {
                throw failure("open", root.toString(), e);
            }
        });
    }

    private StorageException failure(String verb, String location, IOException e) {
        return new StorageException(
                "Could not " + verb + " " + location + ": " + secrets.describe(e), secrets.harmless(e));
    }

    @Override
    public void close() {
        systems.forEach((root, system) -> {
            try {
                system.close();
            } catch (IOException e) {
                throw failure("close", root.toString(), e);
            }
        });
    }

    private final class Output implements OutputFile {
        private final String location;

        Output(String location) {
            this.location = location;
        }

        @Override
        public PositionOutputStream create() {
            return open(false);
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return open(true);
        }

        private PositionOutputStream open(boolean overwrite) {
            try {
                return new SyncedStream(system(location).create(path(location), overwrite));
            } catch (FileAlreadyExistsException e) {
                throw new AlreadyExistsException(e, "The file %s exists already", location);
            } catch (IOException e) {
                throw failure("write", location, e);
            }
        }

        @Override
        public String location() {
            return location;
        }

        @Override
        public InputFile toInputFile() {
            return newInputFile(location);
        }
    }

    private static final class SyncedStream extends PositionOutputStream {
        private final FSDataOutputStream out;
        private boolean closed;

        SyncedStream(FSDataOutputStream out) {
            this.out = out;
        }

        @Override
        public long getPos() {
            return out.getPos();
        }

        @Override
        public void write(int b) throws IOException {
            out.write(b);
        }

        @Override
        public void write(byte[] bytes, int from, int count) throws IOException {
            out.write(bytes, from, count);
        }

        @Override
        public void close() throws IOException {
            if (!closed) {
                closed = true;
                try (out) {
                    if (out.hasCapability(StreamCapabilities.HSYNC)) {
                        out.hsync();
                    }
                }
            }
        }
    }
}
