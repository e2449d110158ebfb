package dev.lakehouse.core.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehouse.LakeLoad;
import dev.lakehouse.core.text.TextOptions;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** All that a {@link LakeLoad} has been told. */
final class LoadSettings {
    final List<String> locations = new ArrayList<>();
    final Map<String, Type> columnTypes = new LinkedHashMap<>();
    final List<String> ignored = new ArrayList<>();
    LakeLoad.@Nullable Format format;
    Charset encoding = UTF_8;

    @Nullable
    Character separator;

    @Nullable
    Integer skipLines;

    List<String> columnNames = List.of();

    @Nullable
    DateTimeFormatter dateFormat;

    @Nullable
    Character decimalMark;

    boolean trimText;
    boolean addsColumns;

    @Nullable
    TableIdentifier rejects;

    boolean onlyNewFiles;

    TextOptions text() {
        return new TextOptions(
                encoding, separator, skipLines, columnNames, dateFormat, decimalMark, trimText, columnTypes, ignored);
    }
}
