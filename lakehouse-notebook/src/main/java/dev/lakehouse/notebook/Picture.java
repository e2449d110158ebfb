package dev.lakehouse.notebook;

/**
 * A drawing, whose lines and words take the colour of the text around it.
 *
 * @param description what it shows, in words
 * @param svg one {@code svg} element, in which all text is escaped
 */
public record Picture(String description, String svg) {
    @Override
    public String toString() {
        return description;
    }
}
