package dev.lakehouse.cli;

import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Rewords the library's advice, which names calls such as {@code skipLines(2)}, as options. Messages also hold the user's
 * values, names and SQL, so only the library's exact wordings are touched, and nothing between quotes.
 */
final class OptionAdvice {
    private static final Pattern QUOTED_OR_LOAD_CALL = Pattern.compile("(?s)(?<!\\w)'.*?'(?!\\w)|(?<= )("
            + String.join(
                    "|",
                    "(?:format|columnNames|columnType|dateFormat|ignoringColumns|rejectsTo)\\(\\.\\.\\.\\)",
                    "addingColumns\\(\\)",
                    "skipLines\\(\\d+\\)",
                    "dateFormat\\(\"[dMy/-]+\"\\)",
                    "decimalMark\\('[.,]'\\)",
                    "ignoringColumns\\(\"\"\\)",
                    "encoding\\(Charset\\.forName\\(\"[\\w-]+\"\\)\\)")
            + ")");

    private OptionAdvice() {}

    static String reword(String message, CommandSpec command) {
        if (command.userObject() instanceof LoadCommand) {
            return QUOTED_OR_LOAD_CALL.matcher(message).replaceAll(match -> Matcher.quoteReplacement(asOption(match)));
        }
        String reworded = withEnding(
                message,
                "Export as ExportFormat.SPREADSHEET_CSV for people, or as ExportFormat.CSV for programs.",
                "Use --format spreadsheet-csv for people, or --format raw-csv for programs.");
        return withEnding(reworded, "that Compute.embedded().allowReading(...) names.", "that --allow-reading names.");
    }

    private static String withEnding(String message, String ending, String replacement) {
        return message.endsWith(ending)
                ? message.substring(0, message.length() - ending.length()) + replacement
                : message;
    }

    /** Options are named after the calls. */
    private static String asOption(MatchResult match) {
        String call = match.group(1);
        if (call == null) {
            return match.group();
        }
        String name = call.substring(0, call.indexOf('('));
        String value = call.substring(call.lastIndexOf('(') + 1, call.indexOf(')'));
        return ("--" + name.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT) + " " + value.replace("...", ""))
                .strip();
    }
}
