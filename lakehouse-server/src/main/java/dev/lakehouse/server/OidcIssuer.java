package dev.lakehouse.server;

import dev.lakehouse.Governance;
import dev.lakehouse.InvalidInputException;

/**
 * An OpenID Connect provider whose access tokens a server accepts. A token speaks for the {@linkplain Governance#createPrincipal principal} that it
 * names, if that exists and has no secret of its own.
 *
 * @param url the tokens' {@code iss}, under which the provider publishes {@code /.well-known/openid-configuration}
 * @param audience what the tokens' {@code aud} has to include
 * @param principalClaim the claim that names the principal
 */
public record OidcIssuer(String url, String audience, String principalClaim) {
    /** Checks that nothing is blank. */
    public OidcIssuer {
        if (url.isBlank() || audience.isBlank() || principalClaim.isBlank()) {
            throw new InvalidInputException("An OIDC issuer needs an address, an audience and a claim.");
        }
    }

    /** Names principals by the claim {@code sub}. */
    public static OidcIssuer at(String url, String audience) {
        return new OidcIssuer(url, audience, "sub");
    }

    /** Names principals by another claim. Choose one that users cannot set themselves. */
    public OidcIssuer principalClaim(String claim) {
        return new OidcIssuer(url, audience, claim);
    }
}
