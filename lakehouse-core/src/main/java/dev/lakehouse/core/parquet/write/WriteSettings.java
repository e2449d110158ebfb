package dev.lakehouse.core.parquet.write;

import static org.apache.iceberg.TableProperties.*;

import dev.lakehouse.InvalidInputException;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * What a table's properties ask of its Parquet files.
 *
 * @param level the zstd level
 * @param delta whether integers and strings that no dictionary suits are delta-encoded, rather than plain
 */
public record WriteSettings(
        CompressionCodecName codec,
        int level,
        boolean delta,
        long fileBytes,
        long rowGroupBytes,
        boolean rowGroupBytesChosen,
        int pageBytes,
        int pageRows,
        int dictionaryBytes,
        int bloomFilterBytes) {
    public static final String DELTA_ENCODING = "lakehouse.parquet.delta-encoding";

    /** On encoded pages, the next levels cost a third more time and save about a hundredth of the bytes. */
    private static final int DEFAULT_ZSTD_LEVEL = 1;

    /** Reads the settings, refusing values that make no sense. */
    public static WriteSettings of(Map<String, String> properties) {
        return new WriteSettings(
                codec(properties.getOrDefault(PARQUET_COMPRESSION, PARQUET_COMPRESSION_DEFAULT_SINCE_1_4_0)),
                (int) number(properties, PARQUET_COMPRESSION_LEVEL, DEFAULT_ZSTD_LEVEL, -100, 22),
                flag(properties, DELTA_ENCODING, true),
                number(
                        properties,
                        WRITE_TARGET_FILE_SIZE_BYTES,
                        WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT,
                        1,
                        Long.MAX_VALUE),
                number(
                        properties,
                        PARQUET_ROW_GROUP_SIZE_BYTES,
                        PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT,
                        1,
                        Long.MAX_VALUE),
                properties.containsKey(PARQUET_ROW_GROUP_SIZE_BYTES),
                count(properties, PARQUET_PAGE_SIZE_BYTES, PARQUET_PAGE_SIZE_BYTES_DEFAULT),
                count(properties, PARQUET_PAGE_ROW_LIMIT, PARQUET_PAGE_ROW_LIMIT_DEFAULT),
                (int) number(
                        properties, PARQUET_DICT_SIZE_BYTES, PARQUET_DICT_SIZE_BYTES_DEFAULT, 0, Integer.MAX_VALUE),
                count(properties, PARQUET_BLOOM_FILTER_MAX_BYTES, PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT));
    }

    private static CompressionCodecName codec(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "zstd" -> CompressionCodecName.ZSTD;
            case "snappy" -> CompressionCodecName.SNAPPY;
            case "gzip" -> CompressionCodecName.GZIP;
            case "lz4", "lz4_raw" -> CompressionCodecName.LZ4_RAW;
            case "uncompressed", "none" -> CompressionCodecName.UNCOMPRESSED;
            default -> throw invalid(PARQUET_COMPRESSION, name, "one of zstd, snappy, gzip, lz4 and uncompressed");
        };
    }

    static boolean flag(Map<String, String> properties, String key, boolean otherwise) {
        String value = properties.getOrDefault(key, String.valueOf(otherwise));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw invalid(key, value, "true or false");
        }
        return Boolean.parseBoolean(value);
    }

    static double probability(Map<String, String> properties, String key, double otherwise) {
        String value = properties.getOrDefault(key, String.valueOf(otherwise));
        double probability = value.matches("\\d*\\.?\\d+([eE]-?\\d+)?") ? Double.parseDouble(value) : 0;
        if (probability <= 0 || probability >= 1) {
            throw invalid(key, value, "a number between 0 and 1");
        }
        return probability;
    }

    private static int count(Map<String, String> properties, String key, int otherwise) {
        return (int) number(properties, key, otherwise, 1, Integer.MAX_VALUE);
    }

    /** Reads a whole number from a table property, or names the property in an error. */
    public static long number(Map<String, String> properties, String key, long otherwise, long least, long greatest) {
        String value = properties.getOrDefault(key, String.valueOf(otherwise));
        BigInteger number = value.matches("-?\\d+") ? new BigInteger(value) : null;
        if (number == null
                || number.bitLength() >= Long.SIZE
                || number.longValue() < least
                || number.longValue() > greatest) {
            throw invalid(key, value, "a whole number from " + least + " to " + greatest);
        }
        return number.longValue();
    }

    private static InvalidInputException invalid(String key, String value, String expected) {
        return new InvalidInputException(
                "The table property " + key + " is '" + value + "', and must be " + expected + ".");
    }
}
