package dev.lakehouse.cli;

import dev.lakehouse.ExportFormat;
import dev.lakehouse.Rows;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of a command that prints rows. */
final class Output {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = {
                "table (the default), csv or json.",
                "csv refuses text that a spreadsheet would run as a formula, raw-csv prints it as it is, and spreadsheet-csv guards it."
            })
    private Format format = Format.TABLE;

    @Option(
            names = "--max-rows",
            paramLabel = "N",
            converter = RowCount.class,
            description = "How many rows a table shows. The default is 1000, and the other formats have all.")
    private int maxRows = 1000;

    /** Refuses a bad count as the arguments are read, because a statement has committed by the time its rows are shown. */
    static final class RowCount implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            int count;
            try {
                count = Integer.parseInt(text);
            } catch (NumberFormatException e) {
                throw notACount(text);
            }
            if (count < 0) {
                throw notACount(text);
            }
            return count;
        }

        private static TypeConversionException notACount(String text) {
            return new TypeConversionException("'" + text + "' is not a number from 0 to " + Integer.MAX_VALUE);
        }
    }

    enum Format {
        TABLE,
        CSV,
        JSON,
        RAW_CSV,
        SPREADSHEET_CSV;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** Prints a table of one row as lines, where no value is cut. */
    void printOne(Rows rows, PrintStream out) throws IOException {
        if (format == Format.TABLE) {
            rows.list()
                    .forEach(row -> row.toMap()
                            .forEach((name, value) -> out.println(name + ": " + Objects.toString(value, ""))));
        } else {
            print(rows, out);
        }
    }

    /** Rows go through a file, so that a failure halfway prints none, and a script never takes some for all. */
    void print(Rows rows, PrintStream out) throws IOException {
        if (format == Format.TABLE) {
            out.println(rows.toText(maxRows));
            return;
        }
        Path folder = Files.createTempDirectory("lakehouse-");
        Path file = folder.resolve("rows.csv");
        try {
            switch (format) {
                case JSON -> rows.export(file, ExportFormat.JSON);
                case RAW_CSV -> rows.export(file, ExportFormat.CSV);
                case SPREADSHEET_CSV -> rows.export(file, ExportFormat.SPREADSHEET_CSV);
                default -> rows.export(file);
            }
            Files.copy(file, out);
        } finally {
            Files.deleteIfExists(file);
            Files.delete(folder);
        }
    }
}
