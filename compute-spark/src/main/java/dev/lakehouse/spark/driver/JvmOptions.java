package dev.lakehouse.spark.driver;

import dev.lakehouse.spi.Secrets;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings that Spark turns into arguments of a JVM, which every user of a machine can read. */
final class JvmOptions {
    /** In the order in which Spark passes them. */
    static final List<String> OF_DRIVER = List.of("spark.driver.defaultJavaOptions", "spark.driver.extraJavaOptions");

    private static final Pattern WORD = Pattern.compile("(?s)(?:\"(?:\\\\.|[^\"\\\\])*+\"|'[^']*'|\\\\.|\\S)++");
    private static final Pattern QUOTING = Pattern.compile("(?s)\"((?:\\\\.|[^\"\\\\])*+)\"|'([^']*)'|\\\\(.)");
    private static final Pattern PASSWORD_IN_URL = Pattern.compile("://[^/\\s:@]*:([^/\\s@]+)@");
    /** Executors need these to reach the driver. Spark takes the secrets that it knows of another way. */
    private static final Pattern FOR_EXECUTORS =
            Pattern.compile("spark\\.(auth(?!enticate\\.secret)|rpc|network|ssl(?!.*Password)).*");

    private JvmOptions() {}

    /** Splits options at spaces, with quotes and backslashes as in a shell. */
    static Stream<String> split(String options) {
        return WORD.matcher(options)
                .results()
                .map(word ->
                        QUOTING.matcher(word.group()).replaceAll(part -> Matcher.quoteReplacement(unquoted(part))));
    }

    private static String unquoted(MatchResult part) {
        if (part.group(1) != null) {
            return part.group(1).replaceAll("(?s)\\\\(.)", "$1");
        }
        return part.group(2) != null ? part.group(2) : part.group(3);
    }

    /** Spells an option as a line of a JVM's argument file. */
    static String line(String option) {
        return '"'
                + option.replaceAll("[\\\\\"]", "\\\\$0").replace("\n", "\\n").replace("\r", "\\r") + "\"\n";
    }

    /** Whether a secret would be on a command line that is not ours to write. */
    static boolean wouldExpose(String key, String value) {
        boolean isArgument = key.endsWith("JavaOptions")
                ? !OF_DRIVER.contains(key)
                : FOR_EXECUTORS.matcher(key).matches();
        return isArgument && secrets(key, value).findAny().isPresent();
    }

    /** Returns what looks like a secret in a setting: its value, that of an option in it, or a URL's password. */
    static Stream<String> secrets(String key, String value) {
        if (key.endsWith("JavaOptions")) {
            return split(value)
                    .map(option -> option.split("=", 2))
                    .filter(pair -> pair.length == 2)
                    .flatMap(pair -> named(pair[0], pair[1]));
        }
        return named(key, value);
    }

    private static Stream<String> named(String name, String value) {
        // Underscores become dots so that the names of environment variables match too.
        return Stream.concat(
                Secrets.among(Map.of(name.replace('_', '.'), value.strip())).stream(),
                PASSWORD_IN_URL.matcher(value).results().map(url -> url.group(1)));
    }
}
