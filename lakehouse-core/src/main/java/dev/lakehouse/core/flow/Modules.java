package dev.lakehouse.core.flow;

import dev.lakehouse.UnsupportedFeatureException;
import java.util.ServiceLoader;

/** Finds the services of {@code compute-duckdb}. */
public final class Modules {
    private Modules() {}

    /** {@code feature} starts the sentence that says what is missing. */
    public static <T> T find(Class<T> service, String feature) {
        return ServiceLoader.load(service, service.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new UnsupportedFeatureException(
                        feature + " needs an engine. Add the dependency dev.lakehouse:compute-duckdb."));
    }
}
