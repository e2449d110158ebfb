package dev.lakehouse.spark.driver;

import dev.lakehouse.spi.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What one run of a driver has printed.
 *
 * @param start the file's size before that run
 */
record DriverLog(Path file, long start, Secrets secrets) {
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_LINES = 8;
    private static final int MAX_WIDTH = 400;
    private static final Pattern FRAME = Pattern.compile("\\s+(at |\\.\\.\\. ).*|\\s*");
    private static final Pattern TROUBLE = Pattern.compile("\\b(ERROR|WARN)\\b|Exception|Error");

    static DriverLog appendingTo(Path file, Secrets secrets) throws IOException {
        Path folder = file.getParent();
        if (folder != null && !Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        return new DriverLog(file, Files.size(WorkFolder.privateFile(file)), secrets);
    }

    boolean mentions(String text) throws IOException {
        return read().contains(text);
    }

    /** Returns sentences for an error: the last lines about trouble, or failing those the last of all. */
    String excerpt() throws IOException {
        List<String> all = secrets.hide(read())
                .lines()
                .filter(FRAME.asMatchPredicate().negate())
                .distinct()
                .toList();
        List<String> telling = all.stream().filter(TROUBLE.asPredicate()).toList();
        List<String> lines = telling.isEmpty() ? all : telling;
        return lines.isEmpty()
                ? " It printed nothing."
                : lines.stream()
                        .skip(Math.max(0, lines.size() - MAX_LINES))
                        .map(line -> line.length() > MAX_WIDTH ? line.substring(0, MAX_WIDTH) + "..." : line)
                        .collect(Collectors.joining("\n  ", " Its log says:\n  ", ""));
    }

    private String read() throws IOException {
        long size = Files.size(file);
        long from = Math.min(size, Math.max(start, size - MAX_BYTES));
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(from);
            String text = new String(in.readNBytes((int) (size - from)), StandardCharsets.UTF_8);
            // A line without its start may begin with the rest of a secret.
            return from > start ? text.substring(text.indexOf('\n') + 1) : text;
        }
    }
}
