package dev.lakehouse;

/**
 * One fact of {@link Governance}. Tables and columns are named as they are now, and a rule stays with them through renames. A column may be a field
 * of a struct, such as {@code address.street}.
 */
public sealed interface Rule {
    /** There is such a role. Removing it removes its other rules too. */
    record Role(String name) implements Rule {
        /** Has every privilege. The principal {@code admin} always has this role. */
        public static final String ADMIN = "admin";

        /** Has every privilege but {@link Privilege#ADMINISTER}. */
        public static final String DATA_ADMIN = "data_admin";

        /** Has those of {@link #DATA_ADMIN}, but may drop and govern only what it owns. */
        public static final String DATA_DEVELOPER = "data_developer";

        /** May read everything. */
        public static final String READER = "reader";
    }

    /** A principal has a role. */
    record Member(String role, String principal) implements Rule {}

    /** A role has a privilege on an object and on all below it. */
    record Grant(String role, Privilege privilege, Securable on) implements Rule {}

    /** A principal has every privilege on a namespace, a table or a view, and on all below it. An object has at most one owner. */
    record Owner(String principal, Securable of) implements Rule {}

    /**
     * A role sees only the rows that meet a condition in SQL, whatever else it is granted. It has at most one for each table. A principal with
     * several such roles sees the rows that meet any of their conditions.
     */
    record RowFilter(String role, String table, String condition) implements Rule {}

    /** A role sees a column masked, whatever else it is granted. Where a principal's masks on a column differ, it sees null. */
    record ColumnMask(String role, String table, String column, Mask mask) implements Rule {}

    /** A column is classified, as with {@code pii}. */
    record Tag(String table, String column, String tag) implements Rule {}

    /** A role sees every column that has a tag masked, or null where the mask does not suit the column's type. */
    record TagMask(String role, String tag, Mask mask) implements Rule {}
}
