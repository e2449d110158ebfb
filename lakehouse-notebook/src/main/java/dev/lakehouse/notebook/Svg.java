package dev.lakehouse.notebook;

import dev.lakehouse.core.rows.HtmlTable;
import java.util.List;
import java.util.Locale;

/** A drawing in rows of one height. Its text is monospaced, so that its width is known without a browser. */
final class Svg {
    static final int ROW = 24;
    static final double LETTER = 7.3;

    /** Each stands out on white and on black. */
    private static final List<String> COLOURS = List.of("#3b82d9", "#d9730d", "#2a9d6f", "#a362d6", "#d64f73");

    private final StringBuilder shapes = new StringBuilder();
    private double width;

    static String colour(int number) {
        return COLOURS.get(number % COLOURS.size());
    }

    static double middleOf(int row) {
        return (row + 0.5) * ROW;
    }

    /** The arguments are numbers and our own words, never a user's text. */
    @com.google.errorprone.annotations.FormatMethod
    void shape(String format, Object... arguments) {
        shapes.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }

    /** Returns where the text ends. */
    double text(double x, int row, String text, double opacity) {
        shape(
                "<text x=\"%.1f\" y=\"%.1f\" opacity=\"%.2f\">%s</text>",
                x, middleOf(row) + 4, opacity, HtmlTable.escape(text));
        width = Math.max(width, x + LETTER * text.length());
        return x + LETTER * text.length();
    }

    /** Ends the drawing with its description, in the row after the given number. */
    Picture finish(int rows, String description) {
        text(0, rows, description, 0.7);
        return new Picture(
                description,
                String.format(
                        Locale.ROOT,
                        "<svg xmlns=\"http://www.w3.org/2000/svg\" %s role=\"img\" aria-label=\"%s\" width=\"%.0f\" height=\"%d\" fill=\"currentColor\" font-family=\"monospace\" font-size=\"12\" style=\"max-width:none\">%n%s</svg>",
                        HtmlTable.NO_MATH,
                        HtmlTable.escape(description),
                        width + ROW,
                        (rows + 1) * ROW,
                        shapes));
    }
}
