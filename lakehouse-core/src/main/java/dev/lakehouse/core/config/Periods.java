package dev.lakehouse.core.config;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.column.Display;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** Reads spans of time as manifests and the command line write them. */
public final class Periods {
    static final String PATTERN = "[1-9]\\d{0,5}[smhd]";

    private static final Map<Character, ChronoUnit> UNITS =
            Map.of('s', ChronoUnit.SECONDS, 'm', ChronoUnit.MINUTES, 'h', ChronoUnit.HOURS, 'd', ChronoUnit.DAYS);

    private Periods() {}

    public static Duration parse(String text) {
        if (!text.matches("0[smhd]|" + PATTERN)) {
            throw new InvalidInputException(Display.brief(text) + " is not a time such as 7d, 12h, 30m or 10s.");
        }
        int unit = text.length() - 1;
        return Duration.of(Long.parseLong(text.substring(0, unit)), requireNonNull(UNITS.get(text.charAt(unit))));
    }
}
