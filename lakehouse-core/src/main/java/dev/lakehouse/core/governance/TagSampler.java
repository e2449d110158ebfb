package dev.lakehouse.core.governance;

import dev.lakehouse.Filter;
import dev.lakehouse.LakeTable;
import dev.lakehouse.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;

/** Suggests tags from what the first values of each text column look like. */
final class TagSampler {
    private static final int VALUES = 1000;
    private static final int MAX_LENGTH = 320;

    private static final Pattern EMAIL = Pattern.compile("[^\\s@]+@[^\\s@.]+(\\.[^\\s@.]+)*\\.\\p{L}{2,}");
    private static final Pattern CARD = Pattern.compile("[2-6]\\d{3}([ -]?\\d){9,15}");

    /** Bare digits are as often an id, so a number needs a plus, a leading zero, or the punctuation of North America. */
    private static final Pattern PHONE = Pattern.compile(
            "\\+[1-9]([ ./()-]{0,2}\\d){7,14}|\\(?0[1-9]([ /()-]{0,2}\\d){8,10}|(1[ .-])?\\(?[2-9]\\d\\d(\\) ?|[ .-])\\d{3}[ .-]\\d{4}");

    private static final Map<String, Predicate<String>> KINDS = new TreeMap<>(Map.of(
            "email", EMAIL.asMatchPredicate(),
            "phone", PHONE.asMatchPredicate(),
            "card_number", CARD.asMatchPredicate().and(TagSampler::hasCheckDigit)));

    private TagSampler() {}

    /** A tag is suggested where it fits more than half of the values that are not blank. */
    static List<Rule.Tag> suggest(LakeTable table) {
        List<Rule.Tag> tags = new ArrayList<>();
        Columns.of(table.schema().asStruct(), "")
                .filter(column -> column.type().typeId() == Type.TypeID.STRING)
                .forEach(column -> {
                    List<String> values = table.scan()
                            .where(Filter.col(column.name()).gt(""))
                            .select(column.name())
                            .limit(VALUES)
                            .list(String.class);
                    KINDS.forEach((tag, fits) -> {
                        if (2
                                        * values.stream()
                                                .map(String::strip)
                                                .filter(value -> value.length() <= MAX_LENGTH && fits.test(value))
                                                .count()
                                > values.size()) {
                            tags.add(new Rule.Tag(table.name(), column.name(), tag));
                        }
                    });
                });
        return tags;
    }

    /** Luhn's formula. */
    private static boolean hasCheckDigit(String number) {
        int[] digits = number.chars()
                .filter(Character::isDigit)
                .map(digit -> digit - '0')
                .toArray();
        return IntStream.range(0, digits.length)
                                .map(i -> digits[digits.length - 1 - i] * (1 + i % 2))
                                .map(term -> term / 10 + term % 10)
                                .sum()
                        % 10
                == 0;
    }
}
