package dev.lakehouse.core.parquet.codec;

/** Bytes that break the Parquet format. Whoever knows the file's name turns this into an error for the user. */
public final class DamagedDataException extends RuntimeException {
    public DamagedDataException(String finding) {
        super("the file is damaged: " + finding + ".");
    }
}
