package dev.lakehouse.core.load;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakeLoad;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.metastore.Identifiers;
import dev.lakehouse.core.storage.LocalPaths;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Type;

/** Checks and collects the options of a load. */
public final class LoadBuilder implements LakeLoad {
    private final Load load;
    private final Consumer<LoadSettings> settings;

    public LoadBuilder(Load load) {
        this(load, defaults -> {});
    }

    private LoadBuilder(Load load, Consumer<LoadSettings> settings) {
        this.load = load;
        this.settings = settings;
    }

    private LakeLoad with(Consumer<LoadSettings> change) {
        return new LoadBuilder(load, settings.andThen(change));
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new InvalidInputException(otherwise);
        }
    }

    @Override
    public LakeLoad from(String... locations) {
        List<String> more = List.of(locations);
        check(more.stream().noneMatch(String::isBlank), "A location cannot be empty.");
        return with(given -> given.locations.addAll(more));
    }

    @Override
    public LakeLoad format(Format format) {
        requireNonNull(format, "format");
        return with(given -> given.format = format);
    }

    @Override
    public LakeLoad encoding(Charset encoding) {
        requireNonNull(encoding, "encoding");
        return with(given -> given.encoding = encoding);
    }

    @Override
    public LakeLoad separator(char separator) {
        check(
                separator > 0
                        && separator < 0x80
                        && !Character.isLetterOrDigit(separator)
                        && "\"\r\n".indexOf(separator) < 0,
                "A separator is a sign of ASCII, other than a quote or a line end.");
        return with(given -> given.separator = separator);
    }

    @Override
    public LakeLoad skipLines(int count) {
        check(count >= 0, "The number of lines to skip cannot be negative.");
        return with(given -> given.skipLines = count);
    }

    @Override
    public LakeLoad columnNames(String... names) {
        List<String> all = List.of(names);
        check(!all.isEmpty() && Set.copyOf(all).size() == all.size(), "columnNames(...) needs names that all differ.");
        return with(given -> given.columnNames = all);
    }

    @Override
    public LakeLoad dateFormat(String pattern) {
        DateTimeFormatter format = Failures.translating(
                "read the date format " + Display.brief(pattern), () -> LoadSettings.formatter(pattern));
        TemporalAccessor sample = Failures.translating(
                "read the date format " + Display.brief(pattern),
                () -> format.parse(
                        format.format(Instant.parse("2026-12-31T23:59:59Z").atZone(ZoneId.of("UTC")))));
        check(
                sample.query(TemporalQueries.localDate()) != null
                        && (sample.query(TemporalQueries.localTime()) != null
                                || Stream.of(ChronoField.values())
                                        .noneMatch(field -> field.isTimeBased() && sample.isSupported(field))),
                "The date format " + Display.brief(pattern)
                        + " does not tell a whole date, or tells only part of a time. Write yyyy for the year, MM for the month, dd for the day, and HH, or hh with a, for the hour.");
        return with(given -> given.dateFormat = pattern);
    }

    @Override
    public LakeLoad decimalMark(char mark) {
        check(mark == '.' || mark == ',', "A decimal mark is a point or a comma.");
        return with(given -> given.decimalMark = mark);
    }

    @Override
    public LakeLoad trimText() {
        return with(given -> given.trimText = true);
    }

    @Override
    public LakeLoad columnType(String column, Type type) {
        Map<String, Type> one = Map.of(column, type);
        return with(given -> given.columnTypes.putAll(one));
    }

    @Override
    public LakeLoad ignoringColumns(String... columns) {
        List<String> more = List.of(columns);
        return with(given -> given.ignored.addAll(more));
    }

    @Override
    public LakeLoad addingColumns() {
        return with(given -> given.addsColumns = true);
    }

    @Override
    public LakeLoad rejectsTo(String table) {
        TableIdentifier name = Identifiers.table(table);
        check(!name.equals(load.name()), "Bad rows need a table of their own.");
        return with(given -> given.rejects = name.toString());
    }

    @Override
    public LakeLoad onlyNewFiles() {
        return with(given -> given.onlyNewFiles = true);
    }

    @Override
    public Result run() {
        return load.run(settings());
    }

    private LoadSettings settings() {
        LoadSettings given = new LoadSettings();
        settings.accept(given);
        return given;
    }

    /** Returns what a load has been told, such that it means the same in another process. */
    public static LoadSettings settingsOf(LakeLoad load) {
        if (!(load instanceof LoadBuilder ours)) {
            throw new InvalidInputException("Return the load that was given, with its options.");
        }
        LoadSettings given = ours.settings();
        given.locations.replaceAll(LocalPaths::absolute);
        return given;
    }

    @Override
    public String toString() {
        return "Load into " + load.name() + ", which awaits run()";
    }
}
