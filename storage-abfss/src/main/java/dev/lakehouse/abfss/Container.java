package dev.lakehouse.abfss;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The parts of {@code container@account.dfs.core.windows.net}. The host is in its canonical form. */
record Container(String name, String host) {
    static final Pattern FORM = Pattern.compile("[\\w$-]+@[\\w.-]+\\.(?i:dfs|blob)\\.[\\w.-]+");

    /** A text without a container has an empty name. */
    static Container parse(String authority) {
        int at = authority.indexOf('@');
        return new Container(authority.substring(0, Math.max(at, 0)), canonicalHost(authority.substring(at + 1)));
    }

    private static String canonicalHost(String host) {
        return host.toLowerCase(Locale.ROOT).replaceFirst("\\.blob\\.", ".dfs.");
    }

    /** Returns both names of a canonical host. Iceberg looks for a host as a file's location spells it. */
    static List<String> spellings(String host) {
        return List.of(host, host.replaceFirst("\\.dfs\\.", ".blob."));
    }

    /** Returns the host that a property names. This container's account may also go by its bare name. */
    String resolve(String hostOrAccount) {
        return hostOrAccount.equalsIgnoreCase(account()) ? host : canonicalHost(hostOrAccount);
    }

    String account() {
        return host.split("\\.", 2)[0];
    }

    @Override
    public String toString() {
        return name.isEmpty() ? host : name + "@" + host;
    }
}
