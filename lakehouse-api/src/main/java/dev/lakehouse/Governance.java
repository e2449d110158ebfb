package dev.lakehouse;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who may do what in a lakehouse. It is kept in the metastore, so a change holds in every process from the next call. It binds {@link
 * Lakehouse#as} and the callers of a server, and whatever is not granted is denied.
 *
 * <pre>{@code
 * lake.governance().createPrincipal("ana");
 * lake.governance().add(
 *         new Rule.Role("eu"),
 *         new Rule.Member("eu", "ana"),
 *         new Rule.Grant("eu", Privilege.READ, Securable.namespace("sales")),
 *         new Rule.RowFilter("eu", "sales.orders", "region = 'EU'"));
 * }</pre>
 */
public interface Governance {
    /** The principal that a server makes when it first starts. */
    String ADMIN = "admin";

    /**
     * A row of {@link #audit()}.
     *
     * @param at when it first happened
     * @param times how often it happened within about a second
     */
    record AuditEntry(Instant at, String principal, String action, String object, boolean allowed, long times) {}

    /**
     * A table or a column that {@link #search} has found.
     *
     * @param column null for the table itself
     * @param description a column's documentation, or a table's property {@code comment}
     */
    record Match(
            String table,
            @Nullable String column,
            @Nullable String description,
            @Nullable String owner,
            List<String> tags) {}

    /**
     * Adds a person or a program. Until it has a {@linkplain #newSecret secret}, a server knows it by the tokens of an outside issuer.
     *
     * @throws AlreadyExistsException if the name is taken
     */
    void createPrincipal(String name);

    /**
     * Gives a principal a random secret, which serves as a bearer token and as an OAuth2 client secret. Only its hash is kept. The
     * principal's earlier secret and tokens stop working.
     */
    String newSecret(String principal);

    /**
     * Removes a principal with its secret, tokens, roles and ownership.
     *
     * @return whether there was one
     */
    boolean dropPrincipal(String name);

    /** Lists the names of the principals, sorted. */
    List<String> principals();

    /** Adds rules, all or none, so that a grant never holds without its filter. An owner, a filter or a mask replaces the one in its place. */
    void add(Rule... rules);

    /**
     * Removes rules, all or none. A filter or a mask is found by its place, whatever its condition or kind.
     *
     * @throws NotFoundException if one of them does not hold, so that a mistyped revocation is noticed
     */
    void remove(Rule... rules);

    /** Lists the rules that the caller could remove, with the names that their tables and columns have now. */
    List<Rule> rules();

    /** Samples a table's text, and suggests the tags {@code email}, {@code phone} and {@code card_number}. It adds none. */
    List<Rule.Tag> suggestTags(String table);

    /** Finds the tables and columns that the caller may see, and whose name, description, owner or tag has some text, in any case. */
    List<Match> search(String text);

    /** Returns the audit trail, oldest first, with the columns of {@link AuditEntry}. */
    Rows audit();

    /** Deletes the audit trail from before a time. Nothing else does. */
    void pruneAudit(Instant before);
}
