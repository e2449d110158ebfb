package dev.lakehouse.core.commit;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Where the files of tables lie. */
public final class TableFolders {
    /** The properties that send a table's files to another folder. */
    public static final List<String> PROPERTIES = List.of(
            TableProperties.WRITE_DATA_LOCATION,
            TableProperties.WRITE_METADATA_LOCATION,
            "write.object-storage.path",
            "write.folder-storage.path");

    private static final int MAX_NAME = 100;
    private static final int SUFFIX_DIGITS = 12;

    private TableFolders() {}

    /** No table's folder lies inside another's, and a recreated table never shares its namesake's. */
    static String unique(String warehouse, TableIdentifier name) {
        return warehouse + "/" + safe(name.namespace().toString()) + "/" + safe(name.name()) + "-"
                + HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits(), SUFFIX_DIGITS);
    }

    /** Tells whether {@link #unique} could have given a folder to a name. */
    public static boolean isUnique(String folder, String warehouse, TableIdentifier name) {
        String twin = unique(warehouse, name);
        int stem = twin.length() - SUFFIX_DIGITS;
        return folder.startsWith(twin.substring(0, stem))
                && folder.substring(stem).matches("[0-9a-f]{" + SUFFIX_DIGITS + "}");
    }

    /** Returns the table's folder, and those that its properties name. */
    public static Stream<String> of(@Nullable String location, Map<String, String> properties) {
        return Stream.concat(
                Stream.ofNullable(location),
                PROPERTIES.stream().flatMap(key -> Stream.ofNullable(properties.get(key))));
    }

    private static String safe(String name) {
        String safe = name.replaceAll("[^\\w.-]", "_");
        return safe.substring(0, Math.min(safe.length(), MAX_NAME));
    }
}
