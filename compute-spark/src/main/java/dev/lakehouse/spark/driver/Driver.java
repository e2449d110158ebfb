package dev.lakehouse.spark.driver;

/** A Spark Connect server. It is thread-safe. */
public interface Driver extends AutoCloseable {
    /** Returns where it listens. One that is ours is first started, or started again if it has died, and then has another address. */
    Address address();

    /** Stops it, if it is ours. */
    @Override
    void close();
}
