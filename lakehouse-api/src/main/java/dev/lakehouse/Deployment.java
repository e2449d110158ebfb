package dev.lakehouse;

import java.util.List;

/** A lakehouse as a whole, as the command line's {@code get} and {@code delete} see it. Opening it is what sets it up. */
public interface Deployment {
    /**
     * Where a lakehouse is, and how much it holds. No part of it is secret.
     *
     * @param name that of the catalog
     * @param isSetUp whether the metastore has the lakehouse's own record, and not just tables or nothing
     */
    record Status(
            String name, String metastore, String warehouse, boolean isSetUp, int namespaces, int tables, int views) {
        /** Tells whether there is nothing that {@link Deployment#purge()} would remove. */
        public boolean isEmpty() {
            return !isSetUp && namespaces == 0 && tables == 0 && views == 0;
        }

        /**
         * Returns this status if the lakehouse is set up. Only one that was opened read-only, or has just been deleted, may not be.
         *
         * @throws NotFoundException if it is not
         */
        public Status orThrow() {
            if (!isSetUp) {
                throw new NotFoundException("This lakehouse has not been applied, or was deleted. Its metastore holds "
                        + tables + " tables.");
            }
            return this;
        }
    }

    /**
     * What a purge did. Each table that was dropped is in one of the two lists, which are sorted by name.
     *
     * @param tables those whose files were all deleted
     * @param kept those that left some or all of their files in storage
     */
    record Purged(List<String> tables, List<Kept> kept) {
        /** Copies the lists. */
        public Purged {
            tables = List.copyOf(tables);
            kept = List.copyOf(kept);
        }
    }

    /**
     * A table that a purge dropped without deleting all of its files.
     *
     * @param folder the table's location
     * @param reason says in words which files were kept, and why
     */
    record Kept(String table, String folder, String reason) {}

    /** Looks at the metastore. */
    Status status();

    /**
     * Removes the lakehouse's own records: its jobs, its principals and rules, and its tie to the warehouse. Tables and views stay, in the metastore and
     * in storage, and are there when it is opened again. With a REST metastore, all of that is the server's, and nothing is removed.
     */
    void delete();

    /**
     * Purges every table, drops every view and namespace, and then does as {@link #delete()} does. A table whose files may not be deleted is only
     * dropped, and files outside a table's folder stay. The result names those tables.
     *
     * @throws UnsupportedFeatureException with a REST metastore
     */
    Purged purge();
}
