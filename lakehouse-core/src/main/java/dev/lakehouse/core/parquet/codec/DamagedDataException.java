package dev.lakehouse.core.parquet.codec;

import dev.lakehouse.core.column.Display;

/** Bytes that break the Parquet format. Whoever knows the file's name turns this into an error for the user. */
public final class DamagedDataException extends RuntimeException {
    private static final int DETAIL_LENGTH = 150;

    public DamagedDataException(String finding) {
        super("the file is damaged: " + finding + ".");
    }

    /** For a part that parquet-java could not parse. Its messages can spell out the whole footer, so they are cut. */
    public DamagedDataException(String part, Exception failure) {
        this(part + " does not parse (" + Display.text(failure.getMessage(), DETAIL_LENGTH) + ")");
        addSuppressed(failure);
    }
}
