package dev.lakehouse.core.text;

/** Ends an attempt at a load that took a short cut, so that the next can do without it. */
public final class Rerun extends RuntimeException {
    /** A value has overturned what the first rows suggested, so all have to be looked at first. */
    @SuppressWarnings("StaticAssignmentOfThrowable") // It has no state, not even a stack trace.
    static final Rerun SURVEYED = new Rerun();

    /** A file has a bad or untidy row, so its lines have to be counted. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    static final Rerun BY_LINES = new Rerun();

    private Rerun() {
        super(null, null, false, false);
    }
}
