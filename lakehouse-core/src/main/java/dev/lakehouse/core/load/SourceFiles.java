package dev.lakehouse.core.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.NotFoundException;
import dev.lakehouse.core.flow.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the Parquet files among the paths that a user names. */
final class SourceFiles {
    private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);
    private static final Pattern PARQUET_NAME =
            Pattern.compile(".*\\.(parquet|parq|pq)", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern COLUMN_FOLDER = Pattern.compile("([^=]+)=(.*)", Pattern.DOTALL);

    private final List<SourceFile> files = new ArrayList<>();
    private final Set<Path> seen = new HashSet<>();

    private SourceFiles() {}

    static List<SourceFile> find(List<Path> sources) {
        if (sources.isEmpty()) {
            throw new InvalidInputException("load needs at least one file or folder.");
        }
        SourceFiles found = new SourceFiles();
        for (Path source : sources) {
            int before = found.files.size();
            try {
                Map<String, String> above = valuesInPath(source);
                found.add(source, above, above.keySet());
            } catch (NoSuchFileException e) {
                throw new NotFoundException("Could not load " + e.getFile() + ": there is no such file or folder.", e);
            } catch (IOException | UncheckedIOException e) {
                throw Failures.unreadable(source.toString(), e);
            }
            if (found.files.size() == before) {
                throw new NotFoundException("Could not load " + source + ": the folder holds no Parquet files.");
            }
        }
        return found.files;
    }

    /** Reads the run of {@code column=value} folders in which a path ends, as when one partition is loaded. */
    private static Map<String, String> valuesInPath(Path source) {
        Path absolute = source.toAbsolutePath().normalize();
        Map<String, String> values = new LinkedHashMap<>();
        for (Path name : Files.isDirectory(absolute) ? absolute : requireNonNull(absolute.getParent())) {
            Matcher column = COLUMN_FOLDER.matcher(name.toString());
            if (column.matches()) {
                values.put(unescape(column.group(1)), unescape(column.group(2)));
            } else {
                values.clear();
            }
        }
        return values;
    }

    private void add(Path path, Map<String, String> folderValues, Set<String> incidental) throws IOException {
        if (!seen.add(path.toRealPath())) {
            throw new InvalidInputException("Could not load " + path
                    + ": it is named twice, directly or through a folder or link, and its rows would be doubled.");
        } else if (!Files.isDirectory(path)) {
            files.add(new SourceFile(path, folderValues, incidental));
            return;
        }
        for (Path child : children(path)) {
            String name = String.valueOf(child.getFileName());
            Matcher column = COLUMN_FOLDER.matcher(name);
            if (Files.isDirectory(child) && column.matches() && !name.startsWith(".")) {
                Map<String, String> values = new LinkedHashMap<>(folderValues);
                values.put(unescape(column.group(1)), unescape(column.group(2)));
                add(child, values, incidental);
            } else if (!name.startsWith(".")
                    && !name.startsWith("_")
                    && (Files.isDirectory(child) || isParquet(child, name))) {
                // Writers keep checksums, markers and unfinished work under names that start with a dot or an
                // underscore.
                add(child, folderValues, incidental);
            }
        }
    }

    private static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        }
    }

    /** Hive and Athena give their files no extension. */
    private static boolean isParquet(Path file, String name) throws IOException {
        if (PARQUET_NAME.matcher(name).matches() || !Files.isRegularFile(file)) {
            return PARQUET_NAME.matcher(name).matches();
        }
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
        }
    }

    /** These folders escape with percent signs alone: a plus, or a percent sign without digits, stands for itself. */
    private static String unescape(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }
}
