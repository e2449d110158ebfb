package dev.lakehouse.spark.driver;

/** A driver that someone else runs. */
public record AttachedDriver(Address address) implements Driver {
    @Override
    public void close() {}
}
