package dev.lakehouse.core.rows;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Some text, laid out as an HTML table in which it stays text. {@code isNumeric} is asked about the position of each column. */
public record HtmlTable(List<String> names, List<List<String>> rows, IntPredicate isNumeric, String caption) {
    /** Jupyter typesets whatever stands between dollar signs, except below an element of these classes. */
    public static final String NO_MATH = "class=\"tex2jax_ignore mathjax_ignore\"";

    public String toHtml() {
        StringBuilder html = new StringBuilder("<table " + NO_MATH
                + ">\n<caption style=\"caption-side:bottom;text-align:left;color:inherit;opacity:.7\">"
                + escape(caption) + "</caption>\n<thead>");
        html.append(line("th", names)).append("</thead>\n<tbody>\n");
        rows.forEach(row -> html.append(line("td", row)).append('\n'));
        return html.append("</tbody>\n</table>").toString();
    }

    private String line(String tag, List<String> cells) {
        return IntStream.range(0, cells.size())
                .mapToObj(column -> "<" + tag + " style=\"text-align:" + (isNumeric.test(column) ? "right" : "left")
                        + "\">" + escape(cells.get(column)) + "</" + tag + ">")
                .collect(Collectors.joining("", "<tr>", "</tr>"));
    }

    public static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
