package dev.lakehouse.benchmarks;

/** A contestant crashed, or the answers differ. The run goes on to its other cases, and then fails. */
final class CaseFailedException extends RuntimeException {
    CaseFailedException(String message) {
        super(message);
    }
}
