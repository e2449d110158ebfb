package dev.lakehouse;

import java.util.List;

/**
 * Who may use a lakehouse. It is kept in the metastore, so a change holds in every process from the next call.
 *
 * <pre>{@code
 * lake.governance().createPrincipal("etl");
 * String secret = lake.governance().newSecret("etl");
 * }</pre>
 */
public interface Governance {
    /** The principal that a server makes when it first starts. */
    String ADMIN = "admin";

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
     * Removes a principal with its secret and tokens.
     *
     * @return whether there was one
     */
    boolean dropPrincipal(String name);

    /** Lists the names of the principals, sorted. */
    List<String> principals();
}
