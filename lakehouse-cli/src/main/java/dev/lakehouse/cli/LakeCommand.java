package dev.lakehouse.cli;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.Lakehouse;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** A command that opens the lakehouse, does one thing with it, and closes it. */
abstract class LakeCommand implements Callable<Integer> {
    @CommandLine.Spec
    private @Nullable CommandSpec self;

    Lakehouse.Builder describe(Root root) {
        return root.briefly();
    }

    abstract void run(Lakehouse lake) throws IOException;

    @Override
    public final Integer call() throws IOException {
        try (Lakehouse lake = describe(root()).build()) {
            run(lake);
        }
        return CommandLine.ExitCode.OK;
    }

    final PrintStream out() {
        return root().shell().out();
    }

    /** Shows a failure after which the command goes on. */
    final void report(String subject, Exception failure) {
        root().shell().err().println(subject + ": " + Shell.message(failure, requireNonNull(self)));
    }

    final Optional<String> variable(String name) {
        return Optional.ofNullable(root().shell().variables().apply(name));
    }

    private Root root() {
        return (Root) requireNonNull(self).root().userObject();
    }

    /** Calls a setter if its option was given. */
    static <B, V> B with(B builder, @Nullable V value, BiFunction<B, V, B> setter) {
        return value == null ? builder : setter.apply(builder, value);
    }
}
