package dev.lakehouse;

/** The principal lacks a privilege, or is under a row filter or a mask that the call would go round. Nothing was changed. */
public final class PermissionDeniedException extends LakehouseException {
    private static final long serialVersionUID = 1;

    /** Takes a message that says who may not do what, and why. */
    public PermissionDeniedException(String message) {
        super(message);
    }
}
