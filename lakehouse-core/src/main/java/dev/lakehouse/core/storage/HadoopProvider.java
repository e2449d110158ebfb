package dev.lakehouse.core.storage;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.Storage;
import dev.lakehouse.UnsupportedFeatureException;
import dev.lakehouse.spi.Store;
import dev.lakehouse.spi.StoreProvider;
import java.util.Map;
import org.apache.iceberg.util.LocationUtil;

/** The provider behind {@link Storage#hadoop}. */
public final class HadoopProvider implements StoreProvider {
    /** For the service loader. */
    public HadoopProvider() {}

    @Override
    public String type() {
        return "hadoop";
    }

    @Override
    public Storage storage(String location, Map<String, String> properties) {
        if (!location.matches("[a-zA-Z][\\w+.-]*:/.*") || location.matches("[^/]*//[^/]*:[^/]*@.*")) {
            throw new InvalidInputException(
                    "The Hadoop location is not of the form scheme://host/path. Give the scheme, and put credentials into the configuration.");
        }
        return new Folder(LocationUtil.stripTrailingSlash(location), properties);
    }

    private record Folder(String location, Map<String, String> settings) implements Storage {
        @Override
        public Store open(Store.Context context) {
            try {
                return new HadoopStore(location, settings);
            } catch (NoClassDefFoundError e) {
                throw new UnsupportedFeatureException(
                        "Hadoop storage needs more of Hadoop. Add the dependency org.apache.hadoop:hadoop-client-runtime.",
                        e);
            }
        }

        @Override
        public String toString() {
            return location;
        }
    }
}
