package dev.lakehouse.core.access;

import static dev.lakehouse.Privilege.READ;
import static dev.lakehouse.Privilege.WRITE;

import dev.lakehouse.Privilege;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** The kinds of thing that a principal can ask to do, each with what it needs. The audit trail shows their names. */
public enum Act {
    /** Every principal may list, and is shown only what it may describe. */
    LIST(Limit.NONE),
    DESCRIBE(Limit.NONE, READ, WRITE, Privilege.ALTER, Privilege.MAINTAIN, Privilege.DROP, Privilege.GOVERN),
    SCAN(Limit.NONE, READ, WRITE, Privilege.ALTER, Privilege.MAINTAIN),
    /** A cluster reads whole files, with the lakehouse's own keys. */
    QUERY_ON_A_CLUSTER(Limit.NOWHERE_RESTRICTED),
    /** Seeing a table's files and their bounds, or being handed what is needed to read them. */
    INSPECT(Limit.UNRESTRICTED, READ, WRITE, Privilege.ALTER, Privilege.MAINTAIN),
    APPEND(Limit.NONE, WRITE),
    DELETE(Limit.NONE, WRITE),
    /** It could copy a masked column's values into another, or store the masks in their place. */
    UPDATE(Limit.UNMASKED, WRITE),
    /** It would find no row for a key that a hidden row has, and add a second. */
    MERGE(Limit.UNRESTRICTED, WRITE),
    /** Committing files that another engine has written. */
    COMMIT(Limit.UNRESTRICTED, WRITE),
    CREATE(Limit.NONE, Privilege.CREATE),
    ALTER(Limit.UNRESTRICTED, Privilege.ALTER),
    RENAME(Limit.UNRESTRICTED, Privilege.DROP),
    DROP(Limit.UNRESTRICTED, Privilege.DROP),
    MAINTAIN(Limit.UNRESTRICTED, Privilege.MAINTAIN),
    GOVERN(Limit.UNRESTRICTED, Privilege.GOVERN),
    /** A rule that reaches every table. */
    GOVERN_TAGS(Limit.NOWHERE_RESTRICTED, Privilege.GOVERN),
    USE_FILES(Limit.NOWHERE_RESTRICTED, Privilege.FILES),
    ADMINISTER(Limit.NONE, Privilege.ADMINISTER),
    /** Iceberg's handles reach every file, and a registered table may be any other's twin. */
    USE_ICEBERG(Limit.NOWHERE_RESTRICTED, Privilege.ADMINISTER);

    /** The restrictions under which an act is refused, whatever has been granted. */
    enum Limit {
        NONE,
        UNMASKED,
        UNRESTRICTED,
        NOWHERE_RESTRICTED
    }

    private final String words = name().toLowerCase(Locale.ROOT).replace('_', ' ');

    final Limit limit;

    /** Any one of them will do. */
    @SuppressWarnings("ImmutableEnumChecker") // List.of makes it so.
    final List<Privilege> privileges;

    Act(Limit limit, Privilege... privileges) {
        this.limit = limit;
        this.privileges = List.of(privileges);
    }

    /** Tells whether the act reads what a table's manifests list. */
    boolean readsFiles() {
        return EnumSet.of(SCAN, INSPECT, DELETE, UPDATE, MERGE, MAINTAIN).contains(this);
    }

    boolean onlyReads() {
        return compareTo(INSPECT) <= 0;
    }

    @Override
    public String toString() {
        return words;
    }
}
