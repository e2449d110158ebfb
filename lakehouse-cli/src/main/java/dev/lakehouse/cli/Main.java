package dev.lakehouse.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.concurrent.Semaphore;

/** What {@code lakehouse.jar} starts. */
public final class Main {
    private Main() {}

    /** Runs one command, and exits with 0, with 1 if it failed, or with 2 if it was not understood. A signal to stop interrupts it. */
    public static void main(String[] arguments) {
        Thread command = Thread.currentThread();
        Semaphore ended = new Semaphore(0);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            command.interrupt();
            ended.acquireUninterruptibly();
        }));
        int status;
        try {
            status = new Shell(
                            new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                            new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                            System::getenv)
                    .run(arguments);
        } finally {
            ended.release();
        }
        System.exit(status);
    }
}
