package dev.lakehouse.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.core.config.Periods;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** The streams and variables that a command runs with, and how its errors are shown. */
record Shell(PrintStream out, PrintStream err, Function<String, @Nullable String> variables) {
    int run(String... arguments) {
        if (Stream.of(arguments).anyMatch(argument -> argument.contains("\uFFFD"))) {
            err.println(
                    "An argument has characters that Java could not read. Set a UTF-8 locale, as with LC_ALL=C.UTF-8.");
            return CommandLine.ExitCode.USAGE;
        }
        CommandLine line = new CommandLine(new Root(this))
                .setOut(new PrintWriter(out, true, UTF_8))
                .setErr(new PrintWriter(err, true, UTF_8))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, Shell::period)
                .setParameterExceptionHandler((mistake, given) -> misunderstood(mistake))
                .setExecutionExceptionHandler((failure, command, given) -> failed(failure, command.getCommandSpec()));
        // SQL may start with a comment.
        requireNonNull(line.getSubcommands().get("sql")).setUnmatchedOptionsArePositionalParams(true);
        int status = line.execute(arguments);
        if (status == CommandLine.ExitCode.OK && out.checkError()) {
            err.println("Not all of the output could be written.");
            return CommandLine.ExitCode.SOFTWARE;
        }
        return status;
    }

    private static Duration period(String text) {
        try {
            return Periods.parse(text);
        } catch (InvalidInputException e) {
            throw new CommandLine.TypeConversionException(e.getMessage());
        }
    }

    private int misunderstood(ParameterException mistake) {
        err.println(String.valueOf(mistake.getMessage()).replaceFirst("\\.?$", ". ") + "See '"
                + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return CommandLine.ExitCode.USAGE;
    }

    private int failed(Exception failure, CommandSpec command) {
        err.println(message(failure, command));
        return CommandLine.ExitCode.SOFTWARE;
    }

    static String message(Exception failure, CommandSpec command) {
        return failure instanceof LakehouseException
                ? OptionAdvice.reword(String.valueOf(failure.getMessage()), command)
                : failure.toString();
    }
}
