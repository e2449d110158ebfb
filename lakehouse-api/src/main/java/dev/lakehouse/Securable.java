package dev.lakehouse;

import java.util.Locale;

/**
 * What a privilege is granted on, and what can have an owner.
 *
 * @param name empty for the lakehouse
 */
public record Securable(Kind kind, String name) {
    /** The kinds of object. */
    public enum Kind {
        LAKEHOUSE,
        NAMESPACE,
        TABLE,
        VIEW
    }

    /** Everything. */
    public static Securable lakehouse() {
        return new Securable(Kind.LAKEHOUSE, "");
    }

    /** A namespace, with all that is in it now or later. */
    public static Securable namespace(String name) {
        return new Securable(Kind.NAMESPACE, name);
    }

    /** The table that has this name now, under whatever name it has later. */
    public static Securable table(String name) {
        return new Securable(Kind.TABLE, name);
    }

    /** The view that has this name now, under whatever name it has later. */
    public static Securable view(String name) {
        return new Securable(Kind.VIEW, name);
    }

    /** Gives {@code lakehouse}, or text such as {@code table:sales.orders}. */
    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + (kind == Kind.LAKEHOUSE ? "" : ":" + name);
    }
}
