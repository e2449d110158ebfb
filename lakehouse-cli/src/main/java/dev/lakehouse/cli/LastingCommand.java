package dev.lakehouse.cli;

import dev.lakehouse.Lakehouse;
import java.util.concurrent.CountDownLatch;

/**
 * A command that runs until it is stopped. It logs warnings, where the others only report how they ended.
 *
 * <p>SLF4J reads its level once, for the first logger. Picocli constructs every command before it runs one, so no
 * command's field may start out with an object that logs.
 */
abstract class LastingCommand extends LakeCommand {
    @Override
    final Lakehouse.Builder describe(Root root) {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "warn");
        return describeOnceLogging(root);
    }

    abstract Lakehouse.Builder describeOnceLogging(Root root);

    /** Returns once this thread is interrupted. */
    static void awaitStop() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException stop) {
            // The flag stays clear, so that closing can wait for the work that is under way.
        }
    }
}
