package dev.lakehouse.cli;

import dev.lakehouse.Commit;
import dev.lakehouse.LakeLoad;
import dev.lakehouse.Lakehouse;
import dev.lakehouse.core.flow.Failures;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "load",
        sortOptions = false,
        description = "Loads Parquet, CSV or JSON files into a table in one commit, and creates it if it is absent.")
final class LoadCommand extends LakeCommand {
    @Parameters(index = "0", paramLabel = "TABLE", description = "Such as sales.orders.")
    private String table = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "Files, folders or patterns, here or on the lakehouse's storage.")
    private String[] files = {};

    @Option(names = "--format", description = "parquet, csv or json, whatever the files' names.")
    private LakeLoad.@Nullable Format format;

    @Option(names = "--encoding", description = "That of text files. The default is UTF-8.")
    private @Nullable Charset encoding;

    @Option(
            names = "--separator",
            paramLabel = "CHARACTER",
            converter = Separator.class,
            description = "What separates the values of CSV. \\t is a tab.")
    private @Nullable Character separator;

    @Option(names = "--skip-lines", paramLabel = "N", description = "How many lines are above the header.")
    private @Nullable Integer skipLines;

    @Option(names = "--column-names", paramLabel = "NAME", split = ",", description = "For CSV that has no header.")
    private String @Nullable [] columnNames;

    @Option(names = "--date-format", paramLabel = "PATTERN", description = "Such as dd/MM/yyyy.")
    private @Nullable String dateFormat;

    @Option(names = "--decimal-mark", paramLabel = "CHARACTER", description = "A point or a comma.")
    private @Nullable Character decimalMark;

    @Option(names = "--trim-text", description = "Takes the spaces off both ends of text.")
    private boolean trimText;

    @Option(
            names = "--column-type",
            paramLabel = "NAME=TYPE",
            description = "The Iceberg type of a new column, such as zip=string.")
    private Map<String, String> columnTypes = new LinkedHashMap<>();

    @Option(names = "--ignoring-columns", paramLabel = "NAME", split = ",", description = "Columns to leave out.")
    private String @Nullable [] ignoringColumns;

    @Option(names = "--adding-columns", description = "Adds the columns that the table lacks.")
    private boolean addingColumns;

    @Option(
            names = "--rejects-to",
            paramLabel = "TABLE",
            description = "Sends bad rows to this table, rather than fail.")
    private @Nullable String rejectsTo;

    @Option(names = "--only-new-files", description = "Takes each file once, however often this runs.")
    private boolean onlyNewFiles;

    /** A tab is hard to type into a shell, which passes {@code '\t'} on as two characters. */
    static final class Separator implements ITypeConverter<Character> {
        @Override
        public Character convert(String text) {
            if (text.equals("\\t")) {
                return '\t';
            } else if (text.length() != 1) {
                throw new TypeConversionException("'" + text + "' is neither a single character nor \\t");
            }
            return text.charAt(0);
        }
    }

    @Override
    void run(Lakehouse lake) {
        LakeLoad.Result result = withOptions(lake.newLoad(table).from(files)).run();
        out().println("Loaded " + result.commit().map(Commit::insertedRows).orElse(0L) + " rows into " + table
                + ". Files: " + result.loadedFiles()
                + (onlyNewFiles ? ", and " + result.skippedFiles() + " that were loaded before" : "") + "."
                + (rejectsTo == null ? "" : " Rows sent to " + rejectsTo + ": " + result.rejectedRows() + "."));
    }

    private LakeLoad withOptions(LakeLoad plain) {
        LakeLoad load = with(plain, format, LakeLoad::format);
        load = with(load, encoding, LakeLoad::encoding);
        load = with(load, separator, LakeLoad::separator);
        load = with(load, skipLines, LakeLoad::skipLines);
        load = with(load, columnNames, LakeLoad::columnNames);
        load = with(load, dateFormat, LakeLoad::dateFormat);
        load = with(load, decimalMark, LakeLoad::decimalMark);
        load = with(load, ignoringColumns, LakeLoad::ignoringColumns);
        load = with(load, rejectsTo, LakeLoad::rejectsTo);
        for (Map.Entry<String, String> column : columnTypes.entrySet()) {
            load = load.columnType(
                    column.getKey(),
                    Failures.translating("read --column-type", () -> Types.fromPrimitiveString(column.getValue())));
        }
        load = trimText ? load.trimText() : load;
        load = addingColumns ? load.addingColumns() : load;
        return onlyNewFiles ? load.onlyNewFiles() : load;
    }
}
