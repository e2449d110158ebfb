package dev.lakehouse.core.text;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as people write them. Months have their English names. */
final class DateText {
    private static final Pattern CLOCK = Pattern.compile(
            "(?i)(?:(?<day>.*?\\d),?(?:\\s++|T))?(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
                    + "\\s*+(?<half>[ap]m)?\\s*+(?<zone>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4})");
    private static final Pattern SHORT_YEAR =
            Pattern.compile("\\d\\d?/\\d\\d?/\\d\\d|\\d\\d\\.\\d\\d\\.\\d\\d|\\d\\d?-[A-Za-z]{3}-\\d\\d");
    private static final List<Pattern> NAMED = List.of(
            Pattern.compile("(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?[- ](?<month>[A-Za-z]{3,9})\\.?,?[- ](?<year>\\d{4})"),
            Pattern.compile("(?<month>[A-Za-z]{3,9})\\.?[- ](?<day>\\d\\d?)(?:st|nd|rd|th)?,?[- ](?<year>\\d{4})"));

    private DateText() {}

    /** A date whose year has two digits is one without a value. */
    static Optional<Reading> read(String text, @Nullable DateTimeFormatter format) {
        try {
            return Optional.ofNullable(format)
                    .flatMap(given -> byFormat(text, given))
                    .or(() -> text.indexOf(':') < 0 ? day(text, format != null) : withClock(text, format));
        } catch (DateTimeException noSuchDay) {
            return Optional.empty();
        }
    }

    private static Optional<Reading> byFormat(String text, DateTimeFormatter format) {
        ParsePosition position = new ParsePosition(0);
        if (format.parseUnresolved(text, position) == null || position.getIndex() < text.length()) {
            return Optional.empty();
        }
        TemporalAccessor time = format.parseBest(
                text, parsed -> ZonedDateTime.from(parsed).toOffsetDateTime(), LocalDateTime::from, LocalDate::from);
        Trait kind =
                time instanceof LocalDate ? Trait.DATE : time instanceof LocalDateTime ? Trait.TIMESTAMP : Trait.ZONED;
        return Optional.of(new Reading(Set.of(kind), time, null));
    }

    /** Where the user has given a format, a day and a month in any other order are a mistake. */
    private static Optional<Reading> day(String text, boolean formatGiven) {
        Matcher parts = YEAR_FIRST.matcher(text);
        if (parts.matches()) {
            return Optional.of(date(LocalDate.of(number(parts, 1), number(parts, 3), number(parts, 4))));
        } else if (!formatGiven && parts.usePattern(YEAR_LAST).matches()) {
            return Optional.of(yearLast(
                    number(parts, 1),
                    number(parts, 3),
                    number(parts, 4),
                    parts.group(2).equals(".")));
        } else if (!formatGiven && parts.usePattern(SHORT_YEAR).matches()) {
            return Optional.of(new Reading(Set.of(Trait.DATE), null, null));
        }
        return NAMED.stream()
                .map(form -> form.matcher(text))
                .filter(Matcher::matches)
                .findFirst()
                .flatMap(named -> Stream.of(Month.values())
                        .filter(month ->
                                month.name().startsWith(named.group("month").toUpperCase(Locale.ROOT)))
                        .findFirst()
                        .map(month -> date(LocalDate.of(
                                Integer.parseInt(named.group("year")), month, Integer.parseInt(named.group("day"))))));
    }

    private static Reading date(LocalDate date) {
        return new Reading(Set.of(Trait.DATE), date, null);
    }

    /** No country puts the month first between dots. */
    private static Reading yearLast(int first, int second, int year, boolean dots) {
        if (first == second || dots) {
            return date(LocalDate.of(year, second, first));
        } else if (first > 12) {
            return new Reading(Set.of(Trait.DATE, Trait.DAY_FIRST), LocalDate.of(year, second, first), null);
        } else if (second > 12) {
            return new Reading(Set.of(Trait.DATE, Trait.MONTH_FIRST), LocalDate.of(year, first, second), null);
        }
        return new Reading(Set.of(Trait.DATE), LocalDate.of(year, second, first), LocalDate.of(year, first, second));
    }

    private static Optional<Reading> withClock(String text, @Nullable DateTimeFormatter format) {
        Matcher clock = CLOCK.matcher(text);
        if (!clock.matches()) {
            return Optional.empty();
        }
        LocalTime time = time(clock);
        String zone = clock.group("zone");
        if (clock.group("day") == null) {
            // 12:30 may as well be minutes and seconds, or a score.
            boolean sure = clock.group("second") != null || clock.group("half") != null;
            return Optional.of(new Reading(sure ? Set.of(Trait.TIME) : Set.of(Trait.TIME, Trait.TEXT), time, null))
                    .filter(any -> zone == null);
        }
        ZoneOffset offset =
                zone == null ? null : Character.isLetter(zone.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(zone);
        Function<@Nullable Object, Optional<Object>> at = day -> Optional.ofNullable(day)
                .map(date -> ((LocalDate) date).atTime(time))
                .map(local -> offset == null ? local : local.atOffset(offset));
        return read(clock.group("day"), format)
                .filter(day -> day.has(Trait.DATE))
                .map(day -> {
                    Set<Trait> traits = EnumSet.copyOf(day.traits());
                    traits.remove(Trait.DATE);
                    traits.add(offset == null ? Trait.TIMESTAMP : Trait.ZONED);
                    return new Reading(
                            traits,
                            at.apply(day.value()).orElse(null),
                            at.apply(day.other()).orElse(null));
                });
    }

    private static LocalTime time(Matcher clock) {
        int hour = Integer.parseInt(clock.group("hour"));
        String half = clock.group("half");
        return LocalTime.of(
                half == null
                        ? hour
                        : ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                                + (half.equalsIgnoreCase("pm") ? 12 : 0),
                Integer.parseInt(clock.group("minute")),
                Integer.parseInt(Objects.toString(clock.group("second"), "0")),
                Integer.parseInt((Objects.toString(clock.group("fraction"), "") + "000000000").substring(0, 9)));
    }

    private static int number(Matcher parts, int group) {
        return Integer.parseInt(parts.group(group));
    }
}
