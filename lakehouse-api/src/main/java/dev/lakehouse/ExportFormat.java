package dev.lakehouse;

/** The forms in which {@link Rows#export(java.nio.file.Path, ExportFormat)} writes a file. Text is UTF-8. */
public enum ExportFormat {
    /** Keeps every type. */
    PARQUET,
    /** RFC 4180 with a header, for programs. Text is written as it is. Null is nothing, and empty text is {@code ""}. */
    CSV,
    /**
     * CSV for people to open. Text that a spreadsheet would take for a formula, a number or a date gets an apostrophe
     * before it, and the file starts with a byte-order mark.
     */
    SPREADSHEET_CSV,
    /** One array of objects. */
    JSON,

    /** One object on each line. */
    JSON_LINES
}
