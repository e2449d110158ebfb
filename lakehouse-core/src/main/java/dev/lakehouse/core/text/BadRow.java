package dev.lakehouse.core.text;

import dev.lakehouse.InvalidInputException;

/** A row that cannot be loaded. Lines count from 1. */
public record BadRow(String file, long line, String reason, String text) {
    public InvalidInputException toError() {
        return error(file, line, reason + " Nothing was loaded. rejectsTo(...) sets bad rows aside.");
    }

    static InvalidInputException error(String file, long line, String reason) {
        return new InvalidInputException("Could not load " + file + ", line " + line + ": " + reason);
    }

    /** Describes a failure to convert a row, unless it is one that no row is to blame for. */
    static BadRow of(String file, long line, RuntimeException failure, String text) {
        String reason = String.valueOf(failure.getMessage());
        if (failure instanceof Spelling.Ambiguity) {
            throw error(file, line, reason);
        }
        return new BadRow(file, line, reason, text);
    }
}
