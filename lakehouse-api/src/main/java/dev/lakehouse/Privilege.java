package dev.lakehouse;

/** What a role can be {@linkplain Rule.Grant granted}. It holds for everything below the object that it is granted on. */
public enum Privilege {
    /** Scans, queries, change feeds and metadata. {@link #WRITE}, {@link #ALTER} and {@link #MAINTAIN} include it. */
    READ,
    /** Adding, changing and deleting rows. */
    WRITE,
    /** Creating namespaces, tables and views. Their creator owns them. */
    CREATE,
    /** Changing columns, layout, properties, branches and tags, rolling back, and replacing a view. */
    ALTER,
    /** Dropping, purging and renaming. */
    DROP,
    /** Maintenance and its jobs. */
    MAINTAIN,
    /** Grants, owners, row filters, masks and tags. */
    GOVERN,
    /** Naming files and folders, as a load does. Files have no grants, so this reaches all that the process can. Only on the lakehouse. */
    FILES,
    /** Principals, roles, the audit trail, registering tables and Iceberg's own handles. Only on the lakehouse. */
    ADMINISTER
}
