package dev.lakehouse.spark.driver;

/** A Spark Connect server. It is thread-safe. */
public interface Driver extends AutoCloseable {
    /** Returns where it listens. One that is ours is first started, or started again if it has died, and then has another address. */
    Address address();

    /** Hears that the server at an address still answers, but can no longer work. One that is ours is stopped, to be started again. */
    default void abandon(Address broken) {}

    /** Stops it, if it is ours. */
    @Override
    void close();
}
