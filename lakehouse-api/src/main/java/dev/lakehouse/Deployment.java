package dev.lakehouse;

/** A lakehouse as a whole, as the command line's {@code get} and {@code delete} see it. Opening it is what sets it up. */
public interface Deployment {
    /**
     * Where a lakehouse is, and how much it holds. No part of it is secret.
     *
     * @param name that of the catalog
     * @param isSetUp whether the metastore has the lakehouse's own record, and not just tables or nothing
     */
    record Status(
            String name, String metastore, String warehouse, boolean isSetUp, int namespaces, int tables, int views) {}

    /** Looks at the metastore. */
    Status status();

    /**
     * Removes the lakehouse's own records: its jobs, its principals and its tie to the warehouse. Tables and views stay, in the metastore and
     * in storage, and are there when it is opened again. With a REST metastore, all of that is the server's, and nothing is removed.
     */
    void delete();

    /**
     * Purges every table, drops every view and namespace, and then does as {@link #delete()} does. A table whose files may not be deleted is only
     * dropped.
     *
     * @throws UnsupportedFeatureException with a REST metastore
     */
    void purge();
}
