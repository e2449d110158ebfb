package dev.lakehouse.core.text;

import dev.lakehouse.core.column.Names;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** What a user has said about some text files. Null means that the files have to show it. */
public record TextOptions(
        Charset encoding,
        @Nullable Character separator,
        @Nullable Integer skipLines,
        List<String> columnNames,
        @Nullable DateTimeFormatter dateFormat,
        @Nullable Character decimalMark,
        boolean trimText,
        Map<String, Type> columnTypes,
        List<String> ignored) {
    boolean ignores(String column) {
        return !ignored.isEmpty() && new Names(ignored).find(column) >= 0;
    }
}
